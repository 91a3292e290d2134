import type { PipelinesSettings } from '../../config/pipelines.js';
import { Run } from '../../connections/run.js';
import { Tables } from '../../connections/tables.js';
import { SECONDS_IN } from '../../core/duration.js';
import { createReport, type Report } from '../../core/report.js';
import type { Extent } from '../../store/sqlite/read.js';
import type { RunOptions, Workspace } from '../sql/index.js';
import { gather } from './gather.js';
import { grade, worstFirst } from './grade.js';
import { LOWEST_FLOOR, offsetFloor } from './offsets.js';
import type { Pipeline } from './pipeline.js';
import { asCheck } from './results.js';

/** Stored lags in minutes, by series. */
export type Recall = (
  series: readonly string[],
  since: Date,
  until: Date,
) => Promise<ReadonlyMap<string, Extent | undefined>>;

export interface PipelineReport {
  readonly report: Report;
  /** The worst first. */
  readonly pipelines: readonly Pipeline[];
}

export function checkPipelines(
  workspace: Workspace,
  settings: PipelinesSettings,
  recall: Recall,
  options: RunOptions,
): Promise<PipelineReport> {
  return Run.during(workspace, options.signal, async (run) => {
    const { facts, diagnostics } = await gather(new Tables(run), settings, options);
    const { measuredAt, connections } = run;
    const graded = worstFirst(facts.map((each) => grade(each, settings)));
    const pipelines = await withFloors(graded, recall, new Date(measuredAt));
    return {
      report: createReport({ measuredAt, connections, checks: pipelines.map(asCheck), diagnostics }),
      pipelines,
    };
  });
}

/** Only a pipeline that is late needs the hint that it may not be. */
async function withFloors(
  pipelines: readonly Pipeline[],
  recall: Recall,
  now: Date,
): Promise<readonly Pipeline[]> {
  const late = pipelines.filter(
    ({ ratio, lags, findings }) =>
      ratio?.gt(1) && lags.graded?.gte(LOWEST_FLOOR) && !findings.includes('timezone_offset'),
  );
  if (late.length === 0) return pipelines;
  const past = await recall(
    late.map(({ id }) => id),
    new Date(now.getTime() - SECONDS_IN.week * 1000),
    now,
  );
  return pipelines.map((pipeline) => {
    const { id, lags, sla, findings } = pipeline;
    const stored = past.get(id);
    const floor = stored && offsetFloor(stored, Number(lags.graded), now, Number(sla));
    return floor ? { ...pipeline, floor, findings: [...findings, 'timezone_offset'] } : pipeline;
  });
}
