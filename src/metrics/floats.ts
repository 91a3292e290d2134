import { exact } from '../core/exact.js';
import * as sql from '../sql/build.js';
import type { Expr } from '../sql/tree.js';
import { BOOLEAN, DECIMAL, FLOAT } from '../sql/types.js';
import type { Reading } from './metric.js';

// Engines disagree on NaN, infinity and division by zero, and some throw. These keep them out of a computation.

export const isFloat = ({ type }: Expr): boolean => type.kind === 'float';

const mayBeNaN = (value: Expr) => isFloat(value) || value.type.mayBeNaN;

export const isFiniteNumber = (value: Expr): Expr =>
  mayBeNaN(value) ? sql.call('isFinite', BOOLEAN, [value]) : sql.isNotNull(value);

/** A NaN literal of the value's own type, since a decimal may be too large to be compared as a float. */
export const nanOf = ({ type }: Expr): Expr => sql.literal('NaN', type.mayBeNaN ? DECIMAL : FLOAT);

export const unlessNaN = (value: Expr): Expr =>
  mayBeNaN(value) ? sql.onlyIf(sql.compare('ne', value, nanOf(value)), value) : value;

export const ifFinite = (value: Expr): Expr =>
  mayBeNaN(value) ? sql.onlyIf(isFiniteNumber(value), value) : value;

export const unlessZero = (value: Expr): Expr => sql.onlyIf(sql.compare('ne', value, sql.integer(0)), value);

export const abs = (value: Expr): Expr => sql.call('abs', { kind: value.type.kind }, [value]);

export const NOT_A_NUMBER: Reading = { value: exact(Number.NaN) };

/** Rounds away floating-point error, so that the geometric mean of 2 and 8 is 4. */
export const rounded = (value: number): Reading => ({ value: exact(value.toPrecision(14)) });
