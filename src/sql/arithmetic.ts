import { exact } from '../core/exact.js';
import { asFloat, call, cast, number } from './build.js';
import type { Expr } from './tree.js';
import { DECIMAL, FLOAT, INTEGER, type SqlType } from './types.js';

/** The type that holds any of these numbers. */
export function widestNumber(exprs: readonly Expr[]): SqlType {
  const has = (kind: string) => exprs.some(({ type }) => type.kind === kind);
  return has('float') ? FLOAT : has('decimal') ? DECIMAL : INTEGER;
}

const FOLDS = { add: 'plus', subtract: 'minus', multiply: 'times' } as const;

const isWide = (expr: Expr) => expr.kind === 'call' && (expr.op === 'cast' || expr.op in FOLDS);

function operation(op: keyof typeof FOLDS) {
  return (left: Expr, right: Expr): Expr => {
    const type = widestNumber([left, right]);
    if (left.kind === 'literal' && right.kind === 'literal' && left.value && right.value && type !== FLOAT) {
      return number(exact(left.value)[FOLDS[op]](right.value));
    }
    // An engine's own integers overflow long before NUMBER's 38 digits.
    const isNarrow = type === INTEGER && !isWide(left);
    return call(op, type, [isNarrow ? cast(left, INTEGER) : left, right]);
  };
}

export const add = operation('add');
export const subtract = operation('subtract');
export const multiply = operation('multiply');

/** Divides in floats, since engines disagree on the digits of an exact quotient, and some have none. */
export const quotient = (dividend: Expr, divisor: Expr): Expr =>
  call('divide', FLOAT, [asFloat(dividend), asFloat(divisor)]);

export function negate(expr: Expr): Expr {
  if (expr.kind === 'literal' && expr.value !== null)
    return { ...expr, value: exact(expr.value).negated().toString() };
  return call('negate', expr.type, [expr]);
}
