import { fault } from '../core/diagnostic.js';
import * as sql from '../sql/build.js';
import type { Expr, Order, Relation, Select } from '../sql/tree.js';
import { contains, isAggregate, isConstant, keyOf, mapOperands } from '../sql/walk.js';

// GROUP BY, QUALIFY and DISTINCT each become a subquery, which leaves only SQL that all engines read alike.

/** A SELECT in the making: rows, and the expressions that are still to be computed from them. */
export interface Draft {
  readonly from?: Relation;
  readonly where?: Expr;
  readonly having?: Expr;
  readonly qualify?: Expr;
  readonly groupBy?: readonly Expr[];
  readonly outputs: readonly Expr[];
  readonly orderBy: readonly Order[];
}

/** Computes the chosen parts of the draft's expressions in a subquery, and the rest from its columns. */
function layer(
  draft: Draft,
  alias: string,
  inner: Omit<Select, 'kind' | 'items'>,
  isInner: (expr: Expr) => boolean,
): Draft {
  const below = sql.lifter(alias);
  const lift = (expr: Expr): Expr => (isInner(expr) ? below.lift(expr) : mapOperands(expr, lift));
  const lifted = {
    outputs: draft.outputs.map(lift),
    orderBy: draft.orderBy.map((order) => ({ ...order, expr: lift(order.expr) })),
    having: draft.having && lift(draft.having),
    qualify: draft.qualify && lift(draft.qualify),
  };
  const computed = below.lifted();
  const query = sql.select(computed.length > 0 ? computed : [sql.integer(1)], inner);
  return { ...lifted, from: { kind: 'derived', query, alias } };
}

/** `own` holds the columns of the query's own tables, which may be read only through a key or an aggregate. */
export function grouped(
  draft: Draft,
  keys: readonly Expr[],
  own: ReadonlyMap<string, string>,
  alias: string,
): Draft {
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
    keys.length > 0 && groupBy.length === 0 ? { ...draft, having: sql.and(draft.having, anyRow) } : draft;
  const { having, ...layered } = layer(
    whole,
    alias,
    { from: draft.from, where: draft.where, groupBy },
    isInner,
  );
  // Without keys the draft is portable as it is, and may refer to an outer query, which a subquery in FROM may not.
  return groupBy.length === 0 && draft.outputs.some((expr) => contains(expr, isAggregate))
    ? whole
    : { ...layered, where: having };
}

export function qualified(draft: Draft, alias: string): Draft {
  const { from, where, having } = draft;
  const { qualify, ...layered } = layer(
    { ...draft, having: undefined },
    alias,
    { from, where, having },
    () => true,
  );
  return { ...layered, where: qualify };
}

export function distinct(draft: Draft, alias: string): Draft {
  const outputs = new Set(draft.outputs.map(keyOf));
  if (draft.orderBy.some(({ expr }) => !outputs.has(keyOf(expr)))) {
    throw fault('type', 'With DISTINCT, ORDER BY can only use what is selected');
  }
  const layered = qualified(draft, alias);
  return { ...layered, groupBy: layered.outputs };
}
