import { type Exact, exact } from '../core/exact.js';
import { children, descendants, type Expression } from '../parser/index.js';
import { compute, isComparison } from './compute.js';

/** Comparing all bounds takes quadratic time, so an expectation with more than this is not analysed. */
const MAX_BOUNDS = 200;

/**
 * True only when no value can meet the expectation. A condition that compares VALUE with constants keeps one
 * verdict between two neighbouring constants, so a few samples stand for every value.
 * Conditions of any other form are assumed to be met.
 */
export function isNeverMet(expression: Expression): boolean {
  if (isPlainBound(expression)) return false;
  if (expression.kind === 'logical' && expression.operator === 'OR')
    return expression.operands.every(isNeverMet);
  const decidable = conjuncts(expression).filter((part) => boundsOf(part) !== undefined);
  const bounds = decidable.flatMap((part) => boundsOf(part) ?? []);
  if (bounds.length > MAX_BOUNDS) return false;
  return !samplesAround(bounds).some((value) => decidable.every((part) => compute(part, value) === true));
}

/** A shortcut for the commonest form, such as `VALUE < 10`, which can always be met. */
const isPlainBound = (node: Expression) =>
  node.kind === 'binary' &&
  isComparison(node.operator) &&
  node.left.kind === 'column' &&
  node.right.kind === 'number';

function operandsOf(node: Expression): Expression[] {
  return children(node).filter((child) => child.kind !== 'identifier') as Expression[];
}

function conjuncts(node: Expression): Expression[] {
  return node.kind === 'logical' && node.operator === 'AND' ? node.operands.flatMap(conjuncts) : [node];
}

/** The constants that VALUE is compared with, or undefined if it takes part in arithmetic. */
function boundsOf(node: Expression): Exact[] | undefined {
  if (isConstant(node)) {
    const value = compute(node, null);
    return value === null || typeof value === 'boolean' ? [] : [value];
  }
  if (node.kind === 'binary' && !isComparison(node.operator)) return undefined;
  const bounds = operandsOf(node).map(boundsOf);
  return bounds.every((found) => found !== undefined) ? bounds.flat() : undefined;
}

const isConstant = (node: Expression) => [...descendants(node)].every(({ kind }) => kind !== 'column');

/** NULL, each bound, and a value in each gap. All are mirrored about zero, which covers signs and ABS. */
function samplesAround(bounds: readonly Exact[]): (Exact | null)[] {
  const points = [exact(0), ...bounds.map((bound) => bound.abs())].sort((a, b) => a.comparedTo(b));
  const gaps = points.map(
    (point, index) => points[index + 1]?.plus(point).times(0.5) ?? point.times(2).plus(1),
  );
  return [null, ...[...points, ...gaps].flatMap((value) => [value, value.negated()])];
}
