import { Decimal } from 'decimal.js';

const PLAIN_NOTATION = { toExpNeg: -400, toExpPos: 400 };

/** This precision is so high that sums and products of an engine's values are never rounded. */
const Wide = Decimal.clone({ precision: 2000, ...PLAIN_NOTATION });

/** Quotients may never end, so they stop a little past the 38 digits of NUMBER. */
const Quotient = Decimal.clone({ precision: 40, ...PLAIN_NOTATION });

/** An exact decimal, or the NaN or infinity of a float column. */
export type Exact = Decimal;

const INFINITY = /^([+-]?)inf(inity)?$/i;

export function exact(value: string | number | bigint): Exact {
  const text = String(value);
  if (!/n/i.test(text)) return new Wide(text);
  if (/^[+-]?nan$/i.test(text)) return new Wide(Number.NaN);
  return new Wide(text.replace(INFINITY, '$1Infinity'));
}

export function divide(dividend: Exact, divisor: Exact): Exact {
  return new Wide(Quotient.div(dividend, divisor));
}
