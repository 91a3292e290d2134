import { fault } from '../../core/diagnostic.js';
import { exact } from '../../core/exact.js';
import { multiply, quotient, subtract } from '../../sql/arithmetic.js';
import * as sql from '../../sql/build.js';
import type { Aggregation } from '../../sql/primitives.js';
import type { Aggregate, Expr } from '../../sql/tree.js';
import { FLOAT, INTEGER } from '../../sql/types.js';
import { type Arguments, type CallContext, type Functions, type ParameterKind, takes } from './definition.js';

const AGGREGATE = { role: 'aggregate' } as const;

const ofOne = (parameter: ParameterKind, build: (value: Expr) => Aggregate) =>
  takes([parameter], ([value], { withClauses }) => withClauses(build(value)), AGGREGATE);

const dispersion = (op: Aggregation) =>
  ofOne('number', (value) => sql.aggregate(op, FLOAT, sql.asFloat(value)));
const ranking = (op: Aggregation) =>
  takes([], (_, { withClauses }) => withClauses(sql.aggregate(op, INTEGER)), { role: 'window' });

const offsetFunction = (op: Aggregation) =>
  takes(
    ['any', 'number'],
    ([value], { all, withClauses }) => withClauses(sql.aggregate(op, value.type, ...all)),
    {
      role: 'window',
      required: 1,
    },
  );

function percentile(value: Expr, fraction: Expr): Aggregate {
  const share = fraction.kind === 'literal' && fraction.value !== null ? exact(fraction.value) : undefined;
  if (!share?.gte(0) || share.gt(1)) throw fault('type', 'A percentile must be a number from 0 to 1');
  return sql.aggregate('percentile', FLOAT, sql.asFloat(value), fraction);
}

function average([value]: Arguments, { withClauses }: CallContext): Expr {
  const count = withClauses(sql.count(value));
  return quotient(withClauses(sql.sum(value)), sql.onlyIf(sql.compare('gt', count, sql.integer(0)), count));
}

/** Derives the population variance from the sample variance, which is NULL for one value. */
function populationVariance([value]: Arguments, { withClauses }: CallContext): Expr {
  const count = withClauses(sql.count(value));
  const one = sql.integer(1);
  const sample = withClauses(sql.aggregate('variance', FLOAT, sql.asFloat(value)));
  return sql.choose(FLOAT, [
    [sql.compare('eq', count, one), sql.literal('0', FLOAT)],
    [sql.compare('gt', count, one), multiply(sample, quotient(subtract(count, one), count))],
  ]);
}

export const AGGREGATES: Functions = {
  COUNT: takes(
    ['any'],
    (_, { all, withClauses }) => withClauses(sql.aggregate('count', INTEGER, ...all)),
    AGGREGATE,
  ),
  COUNT_IF: ofOne('boolean', sql.countWhere),
  SUM: ofOne('number', sql.sum),
  MIN: ofOne('any', sql.min),
  MAX: ofOne('any', sql.max),
  AVG: takes(['number'], average, AGGREGATE),
  STDDEV: dispersion('stddev'),
  STDDEV_SAMP: dispersion('stddev'),
  VARIANCE: dispersion('variance'),
  VAR_SAMP: dispersion('variance'),
  VAR_POP: takes(['number'], populationVariance, AGGREGATE),
  STDDEV_POP: takes(
    ['number'],
    (...call) => sql.call('sqrt', FLOAT, [populationVariance(...call)]),
    AGGREGATE,
  ),
  MEDIAN: ofOne('number', (value) => percentile(value, sql.number(exact('0.5')))),
  PERCENTILE_CONT: takes(
    ['number', 'number'],
    ([fraction, value], { withClauses }) => withClauses(percentile(value, fraction)),
    AGGREGATE,
  ),
  ROW_NUMBER: ranking('rowNumber'),
  RANK: ranking('rank'),
  DENSE_RANK: ranking('denseRank'),
  LAG: offsetFunction('lag'),
  LEAD: offsetFunction('lead'),
};
