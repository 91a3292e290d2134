import { diagnosticsOf } from '../core/diagnostic.js';
import { diagnosticLine } from '../report/diagnostics.js';
import type { Observation } from '../store/observation.js';
import type { RunOptions } from '../suites/sql/index.js';
import type { Timetable } from './timetable.js';

/** Something that is measured on a timetable. */
export interface Job {
  readonly name: string;
  readonly timetable: Timetable;
  /** The name of its connection, where dmf.yml has one for it. */
  readonly connection?: string;
  /** The result that tells of the job itself, when it fails as a whole. */
  readonly standIn: Pick<Observation, 'series' | 'kind' | 'database'>;
  /** What is wrong although it runs. */
  readonly problem?: string;
  /** Undefined when it found that nothing needs measuring. */
  run(options: RunOptions): Promise<Observation[] | undefined>;
}

/** Never throws: a job that fails gives its stand-in, as an error. */
export async function resultsOf(job: Job, options: RunOptions): Promise<Observation[] | undefined> {
  const { name, standIn } = job;
  try {
    return (await job.run(options))?.map(({ background, ...result }) => ({
      ...result,
      background: { ...background, parents: [...(background?.parents ?? []), standIn.series] },
    }));
  } catch (error) {
    const faults = diagnosticsOf(error);
    const nothing = { unit: null, value: null, exactValue: null, ratio: null, details: {} };
    const message = faults.map(diagnosticLine).join(' ');
    return [
      {
        ...standIn,
        ...nothing,
        name,
        status: 'error',
        message,
        background: { unreachable: faults[0]?.unreachable },
      },
    ];
  }
}
