import { fault } from '../../core/diagnostic.js';
import { exact } from '../../core/exact.js';
import { quotient, subtract } from '../../sql/arithmetic.js';
import * as sql from '../../sql/build.js';
import type { Primitive } from '../../sql/primitives.js';
import type { Expr } from '../../sql/tree.js';
import { DECIMAL, FLOAT, INTEGER } from '../../sql/types.js';
import { modulo } from '../operators.js';
import { type Functions, takes } from './definition.js';

const ofSameType = (op: Primitive, value: Expr) => sql.call(op, { kind: value.type.kind }, [value]);
const keepingType = (op: Primitive) => takes(['number'], ([value]) => ofSameType(op, value));
const asExact = (value: Expr) => (value.type.kind === 'float' ? sql.cast(value, DECIMAL) : value);

const ofFloats = (op: Primitive, count = 1) =>
  takes(Array(count).fill('number'), (_, { all }) => sql.call(op, FLOAT, all.map(sql.asFloat)));

const ZERO = sql.integer(0);

const quotientOrZero = (isZero: Expr, dividend: Expr, divisor: Expr) =>
  sql.choose(FLOAT, [[isZero, sql.literal('0', FLOAT)]], quotient(dividend, divisor));

function truncate(value: Expr, places: Expr = ZERO): Expr {
  if (places.kind !== 'literal' || places.type.kind !== 'integer' || Math.abs(Number(places.value)) > 18)
    throw fault('unsupported', 'The places of TRUNC must be a whole number from -18 to 18');
  if (places.value === '0') {
    const whenNegative = [sql.compare('lt', value, ZERO), ofSameType('ceil', value)] as const;
    return sql.choose({ kind: value.type.kind }, [whenNegative], ofSameType('floor', value));
  }
  const decimal = asExact(value);
  return subtract(decimal, modulo(decimal, sql.number(exact(`1e${-Number(places.value)}`))));
}

export const NUMERIC: Functions = {
  ABS: keepingType('abs'),
  FLOOR: keepingType('floor'),
  CEIL: keepingType('ceil'),
  SQRT: ofFloats('sqrt'),
  LN: ofFloats('ln'),
  EXP: ofFloats('exp'),
  POWER: ofFloats('power', 2),
  POW: ofFloats('power', 2),
  MOD: takes(['number', 'number'], ([dividend, divisor]) => modulo(dividend, divisor)),
  DIV0: takes(['number', 'number'], ([dividend, divisor]) =>
    quotientOrZero(sql.compare('eq', divisor, ZERO), dividend, divisor),
  ),
  DIV0NULL: takes(['number', 'number'], ([dividend, divisor]) =>
    quotientOrZero(sql.or(sql.isNull(divisor), sql.compare('eq', divisor, ZERO)), dividend, divisor),
  ),
  SIGN: takes(['number'], ([value]) =>
    sql.choose(INTEGER, [
      [sql.compare('lt', value, ZERO), sql.integer(-1)],
      [sql.compare('eq', value, ZERO), ZERO],
      [sql.compare('gt', value, ZERO), sql.integer(1)],
    ]),
  ),
  TRUNC: takes(['number', 'number'], ([value], { all }) => truncate(value, all[1]), { required: 1 }),
  ROUND: takes(
    ['number', 'number'],
    ([value], { all: [, places = sql.integer(0)] }) => {
      // Some engines round a float's halves to even, and some cannot round one to decimal places.
      const decimal = asExact(value);
      return sql.call('round', { kind: decimal.type.kind }, [decimal, places]);
    },
    { required: 1 },
  ),
};
