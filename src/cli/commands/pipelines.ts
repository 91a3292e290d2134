import { pipelineJson, renderPipelines } from '../../report/pipelines.js';
import { pipelinesSuite } from '../../suites/pipelines/index.js';
import { writeReport } from '../deliver.js';
import { settingsFrom } from '../inputs.js';
import { type PipelineFlags, withPipelineFlags } from '../pipeline-flags.js';
import { runCommand, storageOf } from '../storage.js';

export const action = (_: readonly string[], flags: PipelineFlags): Promise<number> =>
  writeReport(flags, async () => {
    const settings = await settingsFrom(flags);
    const storage = storageOf(flags, settings, 'pipeline');
    const suite = pipelinesSuite(withPipelineFlags(settings.pipelines(), flags));
    const measured = await runCommand(settings, suite, storage, { select: flags.select });
    const { report, results } = measured;
    if (results.length === 0) return { report };
    const { version, measuredAt, connections } = report;
    return {
      report,
      json: { version, measuredAt, connections, pipelines: results.map(pipelineJson) },
      text: (options) => renderPipelines(measured, options),
    };
  });
