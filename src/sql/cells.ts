import { type Exact, exact } from '../core/exact.js';
import type { Cell } from '../core/report.js';
import { formatDate, formatInstant, formatLocal, type Micros } from '../core/time.js';
import type { Expr } from './tree.js';
import { isNumber, isTime, type SqlType } from './types.js';

/** The range of JavaScript's Date: about 270,000 years either way. */
const FARTHEST_TIME = exact('8e18');

/** Decodes a time that an engine sent. Undefined for `infinity` and for a time beyond Date's range. */
export function toMicros(value: Exact): Micros | undefined {
  return value.abs().lte(FARTHEST_TIME) ? BigInt(value.toFixed(0)) : undefined;
}

function formatTime(time: Micros, { kind }: SqlType): string {
  if (kind === 'date') return formatDate(time);
  return kind === 'zoned' ? formatInstant(time) : formatLocal(time);
}

export function numberCell(value: Exact): Cell {
  const double = value.toNumber();
  return value.isFinite() && value.eq(double) ? double : value.toString();
}

/** Decodes a column that a dialect's `output` encoded. */
export function toCell(text: string | null, type: SqlType): Cell {
  if (text === null) return null;
  // A Boolean that holds another integer is shown as that integer.
  if (type.kind === 'boolean') return text === '0' || text === '1' ? text === '1' : numberCell(exact(text));
  if (type.kind === 'float' || type.kind === 'interval') return numberCell(exact(exact(text).toNumber()));
  if (isNumber(type)) return numberCell(exact(text));
  if (!isTime(type)) return text;
  const time = toMicros(exact(text));
  return time === undefined ? text.toLowerCase() : formatTime(time, type);
}

/** Decodes the first cells of a row, which are the values of these expressions. */
export function toCells(row: readonly (string | null)[], exprs: readonly Expr[]): Cell[] {
  return exprs.map(({ type }, index) => toCell(row[index] ?? null, type));
}
