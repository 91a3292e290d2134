import { type Context, type Diagnostic, fault, notice } from '../../core/diagnostic.js';
import type { Result, Row, Sieve, Target } from '../../dialects/engine.js';

export interface Room {
  readonly rows: number;
  readonly values: number;
  readonly characters: number;
}

/** For a query that sets no limit, so that memory does not depend on the size of a server's tables. */
const SMALL_ROOM: Room = { rows: 50_000, values: 125_000, characters: 5_000_000 };

/** Much more could not be printed as one string. */
const LARGE_ROOM: Room = { rows: 1_000_000, values: 10_000_000, characters: 200_000_000 };

export function roomFor({ isScratch, file }: Target, hasLimit: boolean): Room {
  return hasLimit || isScratch || file !== undefined ? LARGE_ROOM : SMALL_ROOM;
}

/** Takes the rows of one query until there is no more room. The first row is always taken. */
export class Quota {
  private readonly usedUp = new AbortController();
  private readonly rows: Row[] = [];
  private columns: Result['columns'] = [];
  private characters = 0;

  constructor(readonly room: Room) {}

  /** Aborts when a row is turned down. */
  get signal(): AbortSignal {
    return this.usedUp.signal;
  }

  /** Says so if rows were left out. */
  notices(place: Context): Diagnostic[] {
    if (!this.signal.aborted) return [];
    const hint =
      this.room === LARGE_ROOM
        ? 'Select fewer columns, or fetch the rows in parts.'
        : 'Add a LIMIT to choose how many.';
    const shown = this.rows.length === 1 ? 'row is' : `${this.rows.length} rows are`;
    return [notice(`Only the first ${shown} shown`, { ...place, hint })];
  }

  /** Stands in for the result of a query that was stopped. */
  get result(): Result {
    return { columns: this.columns, rows: this.rows };
  }

  readonly sieve: Sieve = (row, columns) => {
    if (this.signal.aborted) return false;
    for (const value of row) this.characters += value?.length ?? 0;
    const count = this.rows.length + 1;
    const { rows, values, characters } = this.room;
    if (count === 1 || (count <= rows && count * row.length <= values && this.characters <= characters)) {
      this.rows.push(row);
      return true;
    }
    this.columns = columns();
    this.usedUp.abort(fault('cancelled', 'There is no room for more rows'));
    return false;
  };
}
