import type { Exact } from '../core/exact.js';
import { FLOAT, INTEGER, type SqlType, TEXT } from '../sql/types.js';
import type { Dialect } from './dialect.js';

// A 32-bit float stands for the shortest decimal that is stored as it: 0.1, where a cast gives 0.10000000149.
// No engine prints that for every value. MySQL stops at 6 digits, and PostgreSQL has 8.999999e9 for 9e9.

/** The greatest 32-bit float, and its shortest decimal, which is too great for some engines to cast back. */
const GREATEST = { stored: '3.4028234663852886e38', shortest: '3.4028235e38' };

/** Below 2^24 no short decimal lies halfway between two floats, which is where printing goes astray. */
export const PRINTED_BELOW = 2 ** 24;

/** A stored float compares with such a number just as its shortest decimal does. */
export const isSameInBothWidths = (value: Exact): boolean =>
  !value.isFinite() || (value.isInteger() && value.abs().lt(PRINTED_BELOW));

/** What is converted is a quoted column, or else its MIN or MAX. */
export const isAggregate = (sql: string): boolean => /^\w+\(/.test(sql);

/** The power of ten of a value's last digit, and the integer that its digits round to. */
function partsOf(value: string, digits: number | string) {
  const exponent = `FLOOR(LOG10(ABS(${value}))) + 1 - ${digits}`;
  return { exponent, mantissa: `FLOOR(${value} / POWER(1e1, ${exponent}) + 0.5)` };
}

/** A finite double other than 0, rounded through text, since most powers of ten are not exact in a double. */
export function toDigits(value: string, digits: number | string, typeName: Dialect['typeName']): string {
  const cast = (operand: string, type: SqlType) => `CAST(${operand} AS ${typeName(type)})`;
  const { mantissa, exponent } = partsOf(value, digits);
  const [left, right] = [mantissa, exponent].map((part) => cast(cast(part, INTEGER), TEXT));
  return cast(`CONCAT(${left}, 'e', ${right})`, FLOAT);
}

interface Engine {
  readonly typeName: Dialect['typeName'];
  /** The engine's name for a 32-bit float. */
  readonly single: string;
  /** Its cast to text gives the shortest decimal of a small number, and that is much faster. */
  readonly printsShortest?: boolean;
  /** Where the power of ten is exact, a division gives what text does in half the time. */
  readonly divides?: boolean;
}

/** The double that a 32-bit float stands for. It is rounded to 6, 7, 8 and 9 digits, until that loses nothing. */
export function shortestDecimal(
  column: string,
  { typeName, single, printsShortest, divides }: Engine,
): string {
  const asDouble = (value: string) => `CAST(${value} AS ${typeName(FLOAT)})`;
  const stored = asDouble(column);
  const size = `ABS(${stored})`;
  const rounded = (digits: number) => toDigits(stored, digits, typeName);
  const divided = (digits: number) => {
    const { mantissa, exponent } = partsOf(stored, digits);
    return `${mantissa} / POWER(1e1, -(${exponent}))`;
  };
  const firstOf = (round: typeof rounded) => {
    const tries = [6, 7, 8]
      .map(round)
      .map((value) => `CAST(${value} AS ${single}) = ${stored} THEN ${value}`);
    return `${tries.join(' WHEN ')} ELSE ${round(9)}`;
  };
  const branches = [
    divides && `${size} BETWEEN 1e-13 AND 999999 THEN CASE WHEN ${firstOf(divided)} END`,
    printsShortest && `${size} < ${PRINTED_BELOW} THEN ${asDouble(`CAST(${column} AS ${typeName(TEXT)})`)}`,
    `${size} = ${GREATEST.stored} THEN SIGN(${stored}) * ${GREATEST.shortest}`,
    `${column} IS NULL OR NOT (${size} > 0 AND ${size} < ${GREATEST.stored}) THEN ${stored}`,
    firstOf(rounded),
  ];
  return `CASE WHEN ${branches.filter(Boolean).join(' WHEN ')} END`;
}
