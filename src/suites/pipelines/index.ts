import type { PipelinesSettings } from '../../config/pipelines.js';
import { Tables } from '../../connections/tables.js';
import type { Suite } from '../../measure/suite.js';
import { listPipelines } from './list.js';
import type { PipelineResult } from './pipeline.js';
import { taskOf } from './tasks.js';

export function pipelinesSuite(settings: PipelinesSettings): Suite<PipelineResult> {
  return {
    async load(run, output, options) {
      const tables = new Tables(run);
      const { listed, diagnostics } = await listPipelines(tables, settings, options);
      output.diagnostics.push(...diagnostics);
      return { tables, tasks: listed.map((each) => taskOf(each, settings, options.history)) };
    },
    finish(measured) {
      const results = worstFirst(measured.results);
      return { results, report: { ...measured.report, checks: results.map(({ check }) => check) } };
    },
  };
}

/** No data is the worst freshness there is. Then comes the ratio, which lets seconds and days share a list. */
function worstFirst(results: readonly PipelineResult[]): PipelineResult[] {
  const rankOf = ({ pipeline: { lags, ratio } }: PipelineResult) =>
    lags.graded === null ? Number.MAX_VALUE : (ratio?.toNumber() ?? -Number.MAX_VALUE);
  return results
    .map((result) => ({ result, rank: rankOf(result), name: result.pipeline.name }))
    .sort((one, other) => Math.sign(other.rank - one.rank) || (one.name < other.name ? -1 : 1))
    .map(({ result }) => result);
}
