import { SECONDS_IN } from '../core/duration.js';
import { compute, isComparison } from '../evaluator/compute.js';
import { descendants, type Expression, parseExpectation } from '../parser/index.js';
import type { StoredResult } from '../store/result.js';
import type { Limit } from './model.js';

/** Where a chart draws its thresholds. */
export function limitsOf({ unit, details, background }: StoredResult): Limit[] {
  const { slaMinutes } = details;
  // A result from before expectations were stored still has its SLA.
  if (!background?.expectations)
    return typeof slaMinutes === 'number' && slaMinutes > 0 ? [{ severity: 'warn', value: slaMinutes }] : [];
  const scale = unit === 'minutes' ? SECONDS_IN.minute : 1;
  return background.expectations.flatMap(({ expression, severity }) =>
    boundsIn(expression).map((bound) => ({ severity, value: bound / scale })),
  );
}

/** The bounds by expression, as every refresh asks for the same few. */
const cache = new Map<string, number[]>();

function boundsIn(text: string): number[] {
  // Every SLA has this form, which is not worth setting up the parser for.
  const [, plain] = /^VALUE <=? (\d+)$/.exec(text) ?? [];
  if (plain) return [Number(plain)];
  const bounds = cache.get(text) ?? comparands(parseExpectation(text).expression).flatMap(constantOf);
  cache.set(text, bounds);
  return bounds;
}

/** What the bare VALUE is compared with. It is the only column that an expectation has. */
function comparands(root: Expression | undefined): Expression[] {
  return [...(root ? descendants(root) : [])].flatMap((node) => {
    if (node.kind === 'between' && node.operand.kind === 'column') return [node.low, node.high];
    if (node.kind !== 'binary' || !isComparison(node.operator)) return [];
    return node.left.kind === 'column' ? node.right : node.right.kind === 'column' ? node.left : [];
  });
}

function constantOf(expression: Expression): number[] {
  if ([...descendants(expression)].some(({ kind }) => kind === 'column')) return [];
  return [Number(compute(expression, null) ?? Number.NaN)].filter(Number.isFinite);
}
