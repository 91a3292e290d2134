import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Member } from '../../core/report.js';
import { memberOf } from '../members.js';
import type { Observation } from '../observation.js';
import type { Sqlite } from './database.js';
import { storeFault } from './faults.js';
import { createFile, openFile, versionOf } from './file.js';
import { readHours, type StoredHour } from './hours.js';
import {
  type Extent,
  type Point,
  readExtent,
  readNote,
  readPoints,
  readSeries,
  type StoredSeries,
} from './read.js';
import { hourOf, MIGRATIONS } from './schema.js';
import { type Latest, readLatest, retire } from './state.js';
import { forgetBefore, writeRun } from './write.js';

/** The history in one file, which is opened on first use and made by the first run. Faults are `DmfError`s. */
export class Store {
  /** Absolute, so that the driver takes no name for a URL or for `:memory:`. */
  private readonly file: string;
  private sqlite?: Sqlite;

  constructor(
    readonly path: string,
    private readonly migrations = MIGRATIONS,
  ) {
    this.file = resolve(path);
  }

  /** Keeps all of a run or none of it. With `retain`, in seconds, it also deletes what is older. */
  record(at: Date, observations: readonly Observation[], retain?: number, watcher?: string): void {
    this.within('write', (sqlite) => {
      writeRun(sqlite, dirname(this.file), at.getTime(), observations, watcher);
      // A run that is dated in the future must not wipe the present.
      if (retain !== undefined) forgetBefore(sqlite, Math.min(at.getTime(), Date.now()) - retain * 1000);
    });
  }

  series(): StoredSeries[] {
    return this.within('read', (sqlite) => readSeries(sqlite, dirname(this.file))) ?? [];
  }

  latest(): Latest[] {
    return this.within('read', (sqlite) => readLatest(sqlite, dirname(this.file))) ?? [];
  }

  /** Leaves series out of `latest` until they are measured again. Their history stays. */
  retire(watcher: string, ids: readonly string[]): void {
    this.within('write', (sqlite) => retire(sqlite, watcher, ids));
  }

  /** The groups, tables and pipelines that were listed at some run, and have not been retired. */
  members(): { id: string; member: Member }[] {
    return this.latest().flatMap((latest) => {
      const member = !latest.stored.isOfAnotherFolder && memberOf(latest);
      return member ? { id: latest.series, member } : [];
    });
  }

  /** The summaries of the hours from that of `since` to that of `until`. */
  hours(series: StoredSeries, since: Date, until: Date): StoredHour[] {
    return this.within('read', (sqlite) => readHours(sqlite, series.row, hourOf(since), hourOf(until))) ?? [];
  }

  note(series: StoredSeries): unknown {
    return this.within('read', (sqlite) => readNote(sqlite, series));
  }

  /** The values by id, oldest first, without NULLs and errors. */
  points(ids: readonly string[], since: Date, until: Date): Map<string, Point[]> {
    return this.byId(ids, (sqlite, series) => readPoints(sqlite, series, since, until));
  }

  extents(ids: readonly string[], since: Date, until: Date): Map<string, Extent | undefined> {
    return this.byId(ids, (sqlite, series) => readExtent(sqlite, series, since, until));
  }

  /** Many reads as one transaction, which is cheaper than one each. */
  atOnce<Item>(read: () => Item[]): Item[] {
    return this.within('read', read) ?? [];
  }

  close(): void {
    this.sqlite?.close();
    this.sqlite = undefined;
  }

  /** One transaction, or a part of the one under way. Undefined when there is nothing to read. */
  within<Result>(purpose: 'read' | 'write', work: (sqlite: Sqlite) => Result): Result | undefined {
    if (this.sqlite?.inTransaction) return work(this.sqlite);
    try {
      if (!this.sqlite) {
        if (purpose === 'write') createFile(this.file);
        else if (!statSync(this.file, { throwIfNoEntry: false })?.size) return undefined;
        this.sqlite = openFile(this.file, this.migrations);
      }
      const { sqlite } = this;
      return sqlite.transaction(purpose, () => {
        // A newer version may have upgraded the file since it was opened.
        versionOf(sqlite, this.migrations);
        return work(sqlite);
      });
    } catch (error) {
      this.close();
      throw storeFault(purpose, this.path, error);
    }
  }

  private byId<Result>(ids: readonly string[], read: (sqlite: Sqlite, series: StoredSeries) => Result) {
    const wanted = new Set(ids);
    return new Map(
      this.within('read', (sqlite) =>
        readSeries(sqlite, dirname(this.file))
          .filter(({ id, isOfAnotherFolder }) => wanted.has(id) && !isOfAnotherFolder)
          .map((series) => [series.id, read(sqlite, series)] as const),
      ),
    );
  }
}
