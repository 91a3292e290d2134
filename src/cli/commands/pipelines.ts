import { DmfError } from '../../core/diagnostic.js';
import { renderPipelines } from '../../report/pipelines.js';
import { checkPipelines, type Recall } from '../../suites/pipelines/index.js';
import { asJson, asObservation } from '../../suites/pipelines/results.js';
import { withAlarm } from '../alarm.js';
import { deliver } from '../deliver.js';
import { pastFor, recall, remember } from '../history.js';
import { settingsFrom } from '../inputs.js';
import { type PipelineFlags, withPipelineFlags } from '../pipeline-flags.js';
import { withWorkspace } from '../session.js';

export const action = (_: readonly string[], flags: PipelineFlags): Promise<number> =>
  deliver(flags, async () => {
    const settings = withAlarm(await settingsFrom(flags), flags, 'pipeline');
    const chosen = withPipelineFlags(settings.pipelines(), flags);
    const past: Recall = (...range) => recall(flags, ...range);
    const history = pastFor(flags, settings);
    const found = await withWorkspace(settings, (workspace, options) =>
      checkPipelines(workspace, chosen, past, { ...options, history, select: flags.select }),
    ).catch(async (error) => {
      if (!(error instanceof DmfError)) throw error;
      // Without the metadata there are no results, but there is something to alert on.
      const failed = { measuredAt: new Date().toISOString(), diagnostics: error.diagnostics };
      throw new DmfError([...error.diagnostics, ...(await remember(flags, settings, failed, []))]);
    });

    const { version, measuredAt, connections, diagnostics } = found.report;
    const unstored = await remember(
      flags,
      settings,
      found.report,
      found.pipelines.map(asObservation),
      history,
    );
    return {
      report: { ...found.report, diagnostics: [...diagnostics, ...unstored] },
      json: { version, measuredAt, connections, pipelines: found.pipelines.map(asJson) },
      text: (options) => renderPipelines(found, options),
    };
  });
