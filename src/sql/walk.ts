import type { Expr } from './tree.js';

/** A key that is equal for nodes that compute the same thing. */
export const keyOf = (node: unknown): string => JSON.stringify(node);

/** A copy with each direct operand replaced. The inside of a subquery is not an operand. */
export function mapOperands(expr: Expr, replace: (operand: Expr) => Expr): Expr {
  switch (expr.kind) {
    case 'call':
      return { ...expr, args: expr.args.map(replace) };
    case 'aggregate': {
      const over = expr.over && {
        partitionBy: expr.over.partitionBy.map(replace),
        orderBy: expr.over.orderBy.map((order) => ({ ...order, expr: replace(order.expr) })),
      };
      return { ...expr, args: expr.args.map(replace), over };
    }
    case 'case': {
      const branches = expr.branches.map(([when, result]) => [replace(when), replace(result)] as const);
      return { ...expr, branches, otherwise: expr.otherwise && replace(expr.otherwise) };
    }
    case 'subquery':
      return { ...expr, operand: expr.operand && replace(expr.operand) };
    default:
      return expr;
  }
}

export function contains(expr: Expr, test: (part: Expr) => boolean): boolean {
  let found = test(expr);
  mapOperands(expr, (operand) => {
    found ||= contains(operand, test);
    return operand;
  });
  return found;
}

export const isWindow = (expr: Expr): boolean => expr.kind === 'aggregate' && expr.over !== undefined;

/** Whether this is an aggregate of a group, and not of a window. */
export const isAggregate = (expr: Expr): boolean => expr.kind === 'aggregate' && expr.over === undefined;

/** Whether an expression has the same value in every row. */
export function isConstant(expr: Expr): boolean {
  return !contains(expr, ({ kind }) => kind !== 'literal' && kind !== 'call' && kind !== 'case');
}
