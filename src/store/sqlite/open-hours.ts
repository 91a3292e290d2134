// A run sums its hour up anew, from all of that hour's results. So that many runs an hour stay cheap,
// _open_hours keeps each series' latest hour packed: a status, a value and a ratio for each result.

import { summarize } from '../summary.js';
import type { Sqlite } from './database.js';
import { bytesOf, doublesIn, joined } from './doubles.js';
import type { Tally } from './hours.js';
import { STATUSES } from './schema.js';

export type Graded = [status: number, value: number | null, ratio: number | null];

const WIDTH = 3;
const [WARN, FAIL, ERROR] = (['warn', 'fail', 'error'] as const).map((status) => STATUSES.indexOf(status));

const packed = (result: Graded) => result.map((figure) => figure ?? Number.NaN);

/** The results of one hour, for some series of a run. */
export class OpenHour {
  private readonly bySeries = new Map<number, Float64Array>();

  constructor(
    private readonly sqlite: Sqlite,
    private readonly hour: number,
  ) {}

  /** Gives how many results of its series came before it. */
  add(series: number, result: Graded): number {
    const earlier = this.bySeries.get(series) ?? this.read(series);
    this.bySeries.set(series, joined(earlier, packed(result)));
    return earlier.length / WIDTH;
  }

  save(): Tally[] {
    const all = [...this.bySeries];
    this.sqlite.insertAll(
      'REPLACE INTO _open_hours',
      all.map(([series, results]) => [series, this.hour, bytesOf(results)]),
    );
    return all.map(([series, results]) => tallyOf(series, results));
  }

  private read(series: number): Float64Array {
    const { sqlite, hour } = this;
    const where = 'WHERE hour = ? AND series = ?';
    const open = sqlite.bytes('results', `FROM _open_hours ${where}`, hour, series);
    if (open.length > 0) return doublesIn(open);
    const rows = sqlite.select<Graded>(['status', 'value', 'ratio'], `FROM _results ${where}`, hour, series);
    return new Float64Array(rows.flatMap(packed));
  }
}

function tallyOf(series: number, results: Float64Array): Tally {
  const values: number[] = [];
  const ratios: number[] = [];
  let [warned, failed] = [0, 0];
  for (let at = 0; at < results.length; at += WIDTH) {
    const status = results[at];
    const value = results[at + 1] as number;
    const ratio = results[at + 2] as number;
    if (status === WARN) warned += 1;
    if (status === FAIL) failed += 1;
    // The value beside an error is at best a part of the truth.
    if (status === ERROR || Number.isNaN(value)) continue;
    values.push(value);
    if (!Number.isNaN(ratio)) ratios.push(ratio);
  }
  const { length: count } = values;
  const missing = results.length / WIDTH - count;
  return { series, count, missing, warned, failed, values: summarize(values), ratios: summarize(ratios) };
}
