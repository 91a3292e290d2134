import { exact } from '../../core/exact.js';
import { literal } from '../../sql/build.js';
import { EQUALITIES, INCLUSIVE, ORDERINGS } from '../../sql/primitives.js';
import type { Call, Column, Expr } from '../../sql/tree.js';
import { FLOAT, isTime } from '../../sql/types.js';
import { isConstant } from '../../sql/walk.js';
import type { Operands } from '../dialect.js';
import { asStored, bareColumn, condition, operand, type Renderer } from './expressions.js';

/**
 * Converting an irregular column hides it from its indexes and partitions. So beside each such test goes the
 * same test of the bare column, which is looser and so changes no answer.
 */
export function where(expr: Expr, renderer: Renderer): string {
  if (expr.kind === 'call' && (expr.op === 'and' || expr.op === 'or')) {
    return expr.args.map((part) => `(${where(part, renderer)})`).join(` ${expr.op.toUpperCase()} `);
  }
  const loose = looseTest(expr, renderer);
  return loose ? `${loose} AND ${condition(expr, renderer)}` : condition(expr, renderer);
}

/** Text that is in every character set; any other may be an error beside a column that cannot hold it. */
const isAscii = (expr: Expr) => expr.kind === 'literal' && /^[ -~]*$/.test(expr.value ?? '');

/** A number that is rounded to 32 bits, as the column's values were, keeps every row that it should. */
function singleTest(expr: Call, column: Column, renderer: Renderer): string | undefined {
  const op = INCLUSIVE[expr.op];
  if (!op) return undefined;
  const args = expr.args.flatMap((arg) => {
    if (arg === column) return asStored(column);
    const bound = arg.kind === 'literal' && arg.value !== null && Math.fround(exact(arg.value).toNumber());
    return Number.isFinite(bound) ? literal(String(bound), FLOAT) : [];
  });
  return args.length === expr.args.length ? condition({ ...expr, op, args }, renderer) : undefined;
}

function looseTest(expr: Expr, renderer: Renderer): string | undefined {
  if (expr.kind !== 'call') return undefined;
  const column = expr.args.find((arg) => arg.kind === 'column');
  if (!column?.type.irregular) return undefined;
  if (column.type.isSingle) return singleTest(expr, column, renderer);
  const others = expr.args.filter((arg) => arg !== column);
  const isTextMatch =
    column.type.kind === 'text' && (expr.op === 'eq' || expr.op === 'in') && others.every(isAscii);
  const isTimeTest =
    isTime(column.type) &&
    [...EQUALITIES, ...ORDERINGS].some((op) => op === expr.op) &&
    others.every(isConstant);
  if (!isTextMatch && !isTimeTest) return undefined;
  const operands = expr.args.map((arg) =>
    arg === column ? bareColumn(column, renderer) : operand(arg, renderer),
  );
  const { looseTest: test = renderer.dialect.primitives[expr.op] } = renderer.dialect;
  return test(operands as unknown as Operands, expr, column.type);
}
