import { type Context, type Diagnostic, fault, notice } from '../core/diagnostic.js';
import type { Driver, Result, Row, RowFilter, Target } from '../dialects/engine.js';
import type { Select } from '../sql/tree.js';

export interface ResultLimits {
  readonly rows: number;
  readonly values: number;
  readonly characters: number;
}

/** For a query that sets no limit, so that memory does not depend on the size of a server's tables. */
const SMALL_LIMITS: ResultLimits = { rows: 50_000, values: 125_000, characters: 5_000_000 };

/** Much more could not be printed as one string. */
const LARGE_LIMITS: ResultLimits = { rows: 1_000_000, values: 10_000_000, characters: 200_000_000 };

export function limitsFor({ isScratch, file }: Target, hasLimit: boolean): ResultLimits {
  return hasLimit || isScratch || file !== undefined ? LARGE_LIMITS : SMALL_LIMITS;
}

/** Takes the rows of one query up to its limits. The first row is always taken. */
export class RowLimiter {
  private readonly overflow = new AbortController();
  private readonly rows: Row[] = [];
  private columns: Result['columns'] = [];
  private characters = 0;

  constructor(private readonly limits: ResultLimits) {}

  /** One row more than the limit shows that there are too many. */
  limited(query: Select): Select {
    return { ...query, limit: Math.min(query.limit ?? Number.POSITIVE_INFINITY, this.limits.rows + 1) };
  }

  /** Stops the query on the server at the first row that does not fit. */
  async read(driver: Driver, sql: string, signal: AbortSignal): Promise<Result> {
    try {
      return await driver.read(sql, AbortSignal.any([signal, this.overflow.signal]), this.keep);
    } catch (error) {
      if (error !== this.overflow.signal.reason) throw error;
      return { columns: this.columns, rows: this.rows };
    }
  }

  /** Says so if rows were left out. */
  notices(place: Context): Diagnostic[] {
    if (!this.overflow.signal.aborted) return [];
    const hint =
      this.limits === LARGE_LIMITS
        ? 'Select fewer columns, or fetch the rows in parts.'
        : 'Add a LIMIT to choose how many.';
    const shown = this.rows.length === 1 ? 'row is' : `${this.rows.length} rows are`;
    return [notice(`Only the first ${shown} shown`, { ...place, hint })];
  }

  readonly keep: RowFilter = (row, columns) => {
    if (this.overflow.signal.aborted) return false;
    for (const value of row) this.characters += value?.length ?? 0;
    const count = this.rows.length + 1;
    const { rows, values, characters } = this.limits;
    if (count === 1 || (count <= rows && count * row.length <= values && this.characters <= characters)) {
      this.rows.push(row);
      return true;
    }
    this.columns = columns();
    this.overflow.abort(fault('cancelled', 'The result is over its limit'));
    return false;
  };
}
