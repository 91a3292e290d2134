import type { Exact } from '../core/exact.js';
import type { Micros } from '../core/time.js';
import type { Aggregation, Comparator, Primitive } from './primitives.js';
import type { Aggregate, Call, Case, Column, Expr, Literal, Order, Query, Select } from './tree.js';
import { BOOLEAN, DECIMAL, FLOAT, INTEGER, plain, type SqlType, TEXT, UNKNOWN } from './types.js';
import { keyOf } from './walk.js';

export const column = (name: string, type: SqlType, table?: string): Column => ({
  kind: 'column',
  table,
  name,
  type,
});

export const literal = (value: string | null, type: SqlType): Literal => ({ kind: 'literal', value, type });

export const raw = (sql: string, type: SqlType): Expr => ({ kind: 'raw', sql, type });

export const NULL = literal(null, UNKNOWN);
export const text = (value: string): Literal => literal(value, TEXT);
export const boolean = (value: boolean): Literal => literal(value ? '1' : '0', BOOLEAN);
export const integer = (value: number | bigint): Literal => literal(String(value), INTEGER);
export const time = (value: Micros, type: SqlType): Literal => literal(String(value), type);

export function number(value: Exact): Literal {
  // No engine's exact type is sure to hold more than 38 digits.
  const fits = value.isFinite() && value.toFixed().replace(/\D/g, '').length <= 38;
  if (!fits) return literal(String(value.toNumber()), FLOAT);
  return literal(value.toFixed(), value.isInteger() ? INTEGER : DECIMAL);
}

export function call(op: Primitive, type: SqlType, args: readonly Expr[], option?: string): Call {
  // A condition is only true or false, even if its operands are Booleans that hold other integers.
  return { kind: 'call', op, args, option, type: plain(type, type.kind === 'boolean' ? [] : args) };
}

export const cast = (expr: Expr, type: SqlType): Expr => call('cast', type, [expr]);
export const asFloat = (expr: Expr): Expr => (expr.type.kind === 'float' ? expr : cast(expr, FLOAT));

export const compare = (op: Comparator, left: Expr, right: Expr): Expr => call(op, BOOLEAN, [left, right]);
export const not = (expr: Expr): Expr => call('not', BOOLEAN, [expr]);
export const isNull = (expr: Expr): Expr => call('isNull', BOOLEAN, [expr]);
export const isNotNull = (expr: Expr): Expr => call('isNotNull', BOOLEAN, [expr]);

/** Absent conditions are left out. */
export const and = (...conditions: readonly (Expr | undefined)[]): Expr => connect('and', conditions);
export const or = (...conditions: readonly (Expr | undefined)[]): Expr => connect('or', conditions);

function connect(op: 'and' | 'or', conditions: readonly (Expr | undefined)[]): Expr {
  const present = conditions.filter((condition) => condition !== undefined);
  return present.length > 1 ? call(op, BOOLEAN, present) : (present[0] ?? boolean(op === 'and'));
}

export function choose(type: SqlType, branches: Case['branches'], otherwise?: Expr): Case {
  const results = [...branches.map(([, result]) => result), otherwise ?? NULL];
  return { kind: 'case', branches, otherwise, type: plain(type, results) };
}

/** The value where the condition holds, else NULL. */
export const onlyIf = (condition: Expr, value: Expr): Expr => choose(value.type, [[condition, value]]);

export function aggregate(op: Aggregation, type: SqlType, ...args: readonly Expr[]): Aggregate {
  return { kind: 'aggregate', op, args, type: plain(type, args) };
}

export const rowCount = (): Aggregate => aggregate('count', INTEGER);
export const count = (expr: Expr): Aggregate => aggregate('count', INTEGER, expr);
export const countWhere = (condition: Expr): Aggregate => aggregate('countWhere', INTEGER, condition);
export const sum = (expr: Expr): Aggregate => aggregate('sum', { kind: expr.type.kind }, expr);
export const min = (expr: Expr): Aggregate => aggregate('min', expr.type, expr);
export const max = (expr: Expr): Aggregate => aggregate('max', expr.type, expr);

export function over(
  expr: Aggregate,
  partitionBy: readonly Expr[],
  orderBy: readonly Order[] = [],
): Aggregate {
  return { ...expr, over: { partitionBy, orderBy } };
}

export const ascending = (expr: Expr): Order => ({ expr, descending: false, nullsFirst: false });

export const columnName = (index: number): string => `c${index + 1}`;

/** A SELECT whose columns are named by position, so that no name of the user's can clash with one. */
export function select(exprs: readonly Expr[], clauses: Omit<Select, 'kind' | 'items'> = {}): Select {
  return {
    kind: 'select',
    items: exprs.map((expr, index) => ({ name: columnName(index), expr })),
    ...clauses,
  };
}

/** Gathers the expressions that a subquery is to compute, each once, and gives the column that stands for each. */
export function lifter(alias: string): { lift(expr: Expr): Column; lifted(): Expr[] } {
  const exprs = new Map<string, Expr>();
  return {
    lift(expr) {
      const key = keyOf(expr);
      exprs.set(key, expr);
      return column(columnName([...exprs.keys()].indexOf(key)), plain(expr.type), alias);
    },
    lifted: () => [...exprs.values()],
  };
}

/** A query's columns, as seen by one that reads from it. */
export function columnsOf(query: Query, alias?: string): Column[] {
  const selects = query.kind === 'select' ? [query] : query.queries;
  return (selects[0]?.items ?? []).map(({ name, expr }, index) => {
    const sources = selects.map(({ items }) => items[index]?.expr ?? NULL);
    return column(name, plain(expr.type, sources), alias);
  });
}
