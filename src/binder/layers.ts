import { fault } from '../core/diagnostic.js';
import * as sql from '../sql/build.js';
import type { Expr, Order, Relation, Select } from '../sql/tree.js';
import { contains, isAggregate, isConstant, keyOf, mapOperands } from '../sql/walk.js';

// GROUP BY, QUALIFY and DISTINCT each become a subquery, which leaves only SQL that all engines read alike.

/** A partly bound SELECT: its rows, and the expressions that are still to be computed from them. */
export interface PartialSelect {
  readonly from?: Relation;
  readonly where?: Expr;
  readonly having?: Expr;
  readonly qualify?: Expr;
  readonly groupBy?: readonly Expr[];
  readonly outputs: readonly Expr[];
  readonly orderBy: readonly Order[];
}

/** Computes the chosen parts of the expressions in a subquery, and the rest from its columns. */
function layer(
  partial: PartialSelect,
  alias: string,
  inner: Omit<Select, 'kind' | 'items'>,
  isInner: (expr: Expr) => boolean,
): PartialSelect {
  const below = sql.lifter(alias);
  const lift = (expr: Expr): Expr => (isInner(expr) ? below.lift(expr) : mapOperands(expr, lift));
  const lifted = {
    outputs: partial.outputs.map(lift),
    orderBy: partial.orderBy.map((order) => ({ ...order, expr: lift(order.expr) })),
    having: partial.having && lift(partial.having),
    qualify: partial.qualify && lift(partial.qualify),
  };
  const computed = below.lifted();
  const query = sql.select(computed.length > 0 ? computed : [sql.integer(1)], inner);
  return { ...lifted, from: { kind: 'derived', query, alias } };
}

/** `own` holds the columns of the query's own tables, which may be read only through a key or an aggregate. */
export function grouped(
  partial: PartialSelect,
  keys: readonly Expr[],
  own: ReadonlyMap<string, string>,
  alias: string,
): PartialSelect {
  const groupBy = keys.filter((key) => !isConstant(key));
  const keyKeys = new Set(groupBy.map(keyOf));
  const isInner = (expr: Expr) => {
    if (isAggregate(expr) || keyKeys.has(keyOf(expr))) return true;
    const name = expr.kind === 'column' ? own.get(keyOf(expr)) : undefined;
    if (name === undefined) return false;
    throw fault('type', `${name} must be in GROUP BY or inside an aggregate`);
  };
  // Constant keys make one group of all rows, but no group of none.
  const anyRow = sql.compare('gt', sql.rowCount(), sql.integer(0));
  const whole =
    keys.length > 0 && groupBy.length === 0
      ? { ...partial, having: sql.and(partial.having, anyRow) }
      : partial;
  const { having, ...layered } = layer(
    whole,
    alias,
    { from: partial.from, where: partial.where, groupBy },
    isInner,
  );
  // Without keys the SELECT is already portable, and may refer to an outer query, which a subquery in FROM may not.
  return groupBy.length === 0 && partial.outputs.some((expr) => contains(expr, isAggregate))
    ? whole
    : { ...layered, where: having };
}

export function qualified(partial: PartialSelect, alias: string): PartialSelect {
  const { from, where, having } = partial;
  const { qualify, ...layered } = layer(
    { ...partial, having: undefined },
    alias,
    { from, where, having },
    () => true,
  );
  return { ...layered, where: qualify };
}

export function distinct(partial: PartialSelect, alias: string): PartialSelect {
  const outputs = new Set(partial.outputs.map(keyOf));
  if (partial.orderBy.some(({ expr }) => !outputs.has(keyOf(expr)))) {
    throw fault('type', 'With DISTINCT, ORDER BY can only use what is selected');
  }
  const layered = qualified(partial, alias);
  return { ...layered, groupBy: layered.outputs };
}
