import { fault } from '../../core/diagnostic.js';
import type { Result, Row, Sieve } from '../../dialects/engine.js';

export interface Room {
  readonly rows: number;
  readonly values: number;
  readonly characters: number;
}

/** What a result may hold, so that memory does not depend on the size of a table. */
export const ROOM: Room = { rows: 50_000, values: 125_000, characters: 5_000_000 };

/** With a LIMIT. Much more could not be printed as one string. */
export const ROOM_ASKED_FOR: Room = { rows: 2_000_000, values: 10_000_000, characters: 250_000_000 };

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

  get isUsedUp(): boolean {
    return this.signal.aborted;
  }

  /** Stands in for the result of a query that was stopped. */
  get result(): Result {
    return { columns: this.columns, rows: this.rows };
  }

  readonly sieve: Sieve = (row, columns) => {
    if (this.isUsedUp) return false;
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
