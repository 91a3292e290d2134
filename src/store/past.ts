import type { Member } from '../core/report.js';
import type { Store } from './sqlite/index.js';
import type { StoredSeries } from './sqlite/read.js';

export type Reader = <Result>(read: (store: Store) => Result) => Promise<Result>;

/** A store as one run sees it. One that cannot be read is an error of the checks that need it. */
export class Past {
  /** By id, to be stored with this run's results. */
  readonly notes = new Map<string, unknown>();
  /** The ids of the results to end once this run is stored. */
  readonly forgotten = new Set<string>();
  private known?: Promise<Map<string, StoredSeries>>;
  private families?: Promise<{ id: string; member: Member }[]>;

  constructor(private readonly read: Reader) {}

  noted(id: string): Promise<unknown> {
    return this.ofSeries(id, (store, series) => store.note(series));
  }

  note(id: string, fact: unknown): void {
    this.notes.set(id, fact);
  }

  /** A store that cannot be read has none, since the groups that are there can still be graded. */
  async members(family: string) {
    this.families ??= this.read((store) => store.members()).catch(() => []);
    return (await this.families).filter(({ member }) => member.family === family);
  }

  forget(id: string): void {
    this.forgotten.add(id);
  }

  async hours(id: string, since: Date, until: Date) {
    const hours = (await this.ofSeries(id, (store, series) => store.hours(series, since, until))) ?? [];
    return hours.flatMap(({ avg, max, p95, ...hour }) =>
      avg === null || max === null || p95 === null ? [] : { ...hour, avg, max, p95 },
    );
  }

  values(ids: readonly string[], until: Date) {
    return this.read((store) => store.points(ids, new Date(0), until));
  }

  private async ofSeries<Result>(id: string, read: (store: Store, series: StoredSeries) => Result) {
    this.known ??= this.read((store) => {
      const own = store.series().filter(({ isOfAnotherFolder }) => !isOfAnotherFolder);
      return new Map(own.map((series) => [series.id, series]));
    });
    const series = (await this.known).get(id);
    return series && this.read((store) => read(store, series));
  }
}
