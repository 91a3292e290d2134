import * as sql from '../../sql/build.js';
import type { Expr } from '../../sql/tree.js';
import { unify } from '../convert.js';
import { checkPartCount } from '../limits.js';
import { compare, equalNull } from '../operators.js';
import { type Functions, takes } from './definition.js';

function coalesce(values: readonly Expr[], zone: string): Expr {
  const { exprs, type } = unify(values, zone);
  return sql.call('coalesce', type, exprs);
}

export function caseOf(conditions: readonly Expr[], results: readonly Expr[], zone: string): Expr {
  const { exprs, type } = unify(results, zone);
  const branches = conditions.map((condition, index) => [condition, exprs[index] ?? sql.NULL] as const);
  return sql.choose(type, branches, exprs[conditions.length]);
}

/** GREATEST and LEAST are NULL if any argument is, while some engines' own functions skip NULLs. */
const extreme = (op: 'ge' | 'le') =>
  takes(
    ['any', 'any'],
    (_, { all, zone }) => {
      checkPartCount(all.length ** 2);
      const wins = all.map((value) => sql.and(...all.map((other) => compare(op, value, other, zone))));
      return caseOf(wins, all, zone);
    },
    { isVariadic: true },
  );

const nullIf = (value: Expr, unwanted: Expr, zone: string) =>
  caseOf([compare('eq', value, unwanted, zone)], [sql.NULL, value], zone);
const ifNull = takes(['any', 'any'], (_, { all, zone }) => coalesce(all, zone));

/** In DECODE, unlike in CASE, NULL matches NULL. */
function decode([value = sql.NULL, ...rest]: readonly Expr[], zone: string): Expr {
  const isSought = (index: number) => index % 2 === 0 && index < rest.length - 1;
  const conditions = rest
    .filter((_, index) => isSought(index))
    .map((sought) => equalNull(value, sought, zone));
  const results = rest.filter((_, index) => !isSought(index));
  return caseOf(conditions, results, zone);
}

export const CONDITIONAL: Functions = {
  COALESCE: { ...ifNull, isVariadic: true },
  IFNULL: ifNull,
  NVL: ifNull,
  NVL2: takes(['any', 'any', 'any'], ([value, ...results], { zone }) =>
    caseOf([sql.isNotNull(value)], results, zone),
  ),
  IFF: takes(['boolean', 'any', 'any'], ([condition, ...results], { zone }) =>
    caseOf([condition], results, zone),
  ),
  NULLIF: takes(['any', 'any'], ([value, unwanted], { zone }) => nullIf(value, unwanted, zone)),
  NULLIFZERO: takes(['number'], ([value], { zone }) => nullIf(value, sql.integer(0), zone)),
  ZEROIFNULL: takes(['number'], ([value], { zone }) => coalesce([value, sql.integer(0)], zone)),
  EQUAL_NULL: takes(['any', 'any'], ([left, right], { zone }) => equalNull(left, right, zone)),
  DECODE: takes(['any', 'any', 'any'], (_, { all, zone }) => decode(all, zone), { isVariadic: true }),
  GREATEST: extreme('ge'),
  LEAST: extreme('le'),
};
