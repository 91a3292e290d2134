import { parentsOf } from '../alerts/incident.js';
import type { Observation } from '../store/observation.js';
import type { Latest } from '../store/sqlite/state.js';
import type { Job } from './job.js';

/** A result from before this start has no job. */
export type Entry = Omit<Latest, 'stored' | 'watcher'> & { readonly job?: Job };

export interface Posting {
  readonly at: number;
  /** The results as they now stand. */
  readonly results: readonly Observation[];
  /**
   * What makes a fault one alert, at the highest tier that depends on it: each error that stands for
   * several results, and what other jobs will find of a database that this run was the first to find down.
   */
  readonly context: readonly Observation[];
}

const idsOf = (result: Observation) => [result.series, ...parentsOf(result)];

const unreachableOf = ({ background }: Observation) => background?.unreachable;

/** A password that one login is refused says nothing of another. */
const logInApart = (one: Job, other?: Job) =>
  one.connection && other?.connection && one.connection !== other.connection;

/** A known result, as an error that stands for it leaves it: still routed as before, but with no figures. */
function spoilt(
  { series, kind, name, database, unit, thresholds, details, background }: Entry,
  error: Observation,
): Observation {
  const kept = Object.entries(details).filter(([key]) => ['owner', 'tier', 'slaMinutes'].includes(key));
  return {
    ...error,
    ...{ series, kind, name, database, unit, thresholds },
    details: Object.fromEntries(kept),
    background: {
      ...background,
      verdict: undefined,
      expectations: background?.expectations?.map((expectation) => ({ ...expectation, met: null })),
      unreachable: error.background?.unreachable,
    },
  };
}

/** The latest result of all that is watched. */
export class Board {
  private readonly entries: Map<string, Entry>;
  /** The ids under which an alert may be open. */
  private ids: Set<string>;

  constructor(known: readonly Entry[]) {
    this.entries = new Map(known.map((entry) => [entry.series, entry]));
    this.ids = new Set(known.flatMap(idsOf));
  }

  get all(): Entry[] {
    return [...this.entries.values()];
  }

  /** A run that cannot list its groups, tables or pipelines gives one error. Each that was known takes that error. */
  post(job: Job, at: number, given: readonly Observation[]): Posting {
    const ids = new Set(given.map(({ series }) => series));
    const errors = new Map(given.filter(({ status }) => status === 'error').map((one) => [one.series, one]));
    const missing = this.all.filter(({ series }) => !ids.has(series));
    const orphans = missing.flatMap((entry) => {
      const error = parentsOf(entry)
        .map((id) => errors.get(id))
        .find(Boolean);
      return error ? { error, result: spoilt(entry, error) } : [];
    });
    const replaced = new Set(orphans.map(({ error }) => error));
    const results = [...given.filter((one) => !replaced.has(one)), ...orphans.map(({ result }) => result)];

    const known = new Set(this.all.map(unreachableOf));
    const outages = new Map(
      given
        .filter((one) => unreachableOf(one) && !known.has(unreachableOf(one)))
        .map((one) => [unreachableOf(one), one]),
    );
    const foreseen = missing.flatMap((entry) => {
      const error = entry.job !== job && !logInApart(job, entry.job) && outages.get(entry.database);
      return error ? spoilt(entry, error) : [];
    });

    for (const entry of missing)
      if (entry.job === job) this.entries.set(entry.series, { ...entry, job: undefined });
    for (const result of results) {
      const before = this.entries.get(result.series);
      const since = before?.status === result.status ? before.since : at;
      this.entries.set(result.series, { ...result, at, since, job });
    }
    for (const id of given.flatMap(idsOf)) this.ids.add(id);
    return { at, results, context: [...replaced, ...foreseen] };
  }

  /** Drops what none of these jobs measured at its last run. Gives the ids that nothing has any more, as its own or a parent's. */
  keepOnly(jobs: ReadonlySet<Job>): string[] {
    const dropped = this.all.filter(({ job }) => !job || !jobs.has(job)).map(({ series }) => series);
    for (const id of dropped) this.entries.delete(id);
    const before = this.ids;
    this.ids = new Set(this.all.flatMap(idsOf));
    return [...new Set([...dropped, ...[...before].filter((id) => !this.ids.has(id))])];
  }
}
