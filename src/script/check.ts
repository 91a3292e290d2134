import { isCustom } from '../binder/custom/metric.js';
import { canonical, storedName } from '../binder/names.js';
import type { Member } from '../core/report.js';
import type { Metric } from '../metrics/metric.js';
import type {
  Association,
  AstNode,
  Expectation,
  Expression,
  MetricUse,
  TableName,
  Target,
} from '../parser/index.js';
import { descendants, formatArguments, formatExpression } from '../parser/index.js';
import type { Sensitivity } from '../trend/index.js';
import { type Site, tableKey, tableLabel, tableSpelling } from './site.js';

/** An association as it stands after the statements so far. */
export interface Check {
  readonly metric: Metric;
  readonly target: Target;
  readonly association: Association;
  readonly site: Site;
  readonly isSuspended: boolean;
  /** The association on a schema that it comes from. */
  readonly origin?: Check;
  /** Tells it from an earlier check whose names differ only in case: on some engines they are other names. */
  readonly spelling?: string;
  /** Other spellings of it that were dropped or suspended. It goes with one that turns out to be the same. */
  readonly endedSpellings?: readonly Check[];
  /** Of a table that its schema held at an earlier run, and holds no more. */
  readonly missing?: Member;
}

/** What DROP and MODIFY name, less the lambda, which they may leave out. */
export function useKey(
  metric: Metric,
  target: Target,
  { columns, reference }: MetricUse,
  site: Site,
): string {
  const referenced = reference && [tableKey(reference.table, site), reference.columns.map(canonical)];
  return JSON.stringify([
    tableKey(target.name, site),
    isCustom(metric) ? metric.path : metric.name,
    columns.map(canonical),
    referenced,
  ]);
}

/** What tells one association from another. Stored ids derive from it, so it holds text, not syntax trees. */
export function checkKey({ metric, target, association, site, spelling }: Check): string {
  const { metric: use, filter, grouping } = association;
  const lambda = use.lambda && [canonical(use.lambda.parameter), canonicalText(use.lambda.body)];
  const scope = [filter && canonicalText(filter.predicate), grouping?.columns.map(canonical)];
  return JSON.stringify([
    useKey(metric, target, use, site),
    lambda,
    ...scope,
    ...(spelling ? [spelling] : []),
  ]);
}

/** Equal for checks that Snowflake takes for one. */
export const foldedKey = (check: Check): string => checkKey({ ...check, spelling: undefined });

/** The names of a table, and of the columns that some clauses use, in the case in which an engine would look for them. */
export function spellingOf(
  table: TableName,
  site: Site,
  ...clauses: readonly (AstNode | undefined)[]
): string {
  const nodes = clauses.flatMap((clause) => (clause ? [...descendants(clause)] : []));
  const tables = [table, ...nodes.flatMap((node) => (node.kind === 'reference' ? node.table : []))];
  return JSON.stringify([
    tables.map((name) => tableSpelling(name, site)),
    nodes.flatMap((node) => (node.kind === 'identifier' ? storedName(node) : [])),
  ]);
}

export function spellingOfCheck({ target, site, association: { metric, filter, grouping } }: Check): string {
  return spellingOf(target.name, site, metric, filter, grouping);
}

/** Equal for expressions that differ only in layout and in the case of their names. */
export function canonicalText(expression: Expression): string {
  const folded = JSON.stringify(expression, (_, node) =>
    node?.kind === 'identifier' ? { ...node, name: canonical(node), quoted: true } : node,
  );
  return formatExpression(JSON.parse(folded));
}

export const describeExpectation = ({ name, expression, severity }: Expectation) => ({
  name: name.name,
  expression: formatExpression(expression),
  severity,
});

export function describeCheck({ metric, target, association: { metric: use, filter } }: Check) {
  return {
    table: tableLabel(target.name),
    metric: metric.name,
    columns: use.columns.map(({ name }) => name),
    arguments: formatArguments(use),
    filter: filter ? formatExpression(filter.predicate) : null,
  };
}

/** In place of the table's name, in an association on a whole schema. */
export const EVERY_TABLE = '*';

export const isOnSchema = ({ target }: Check): boolean => target.type === 'SCHEMA';

export const SENSITIVITIES: readonly Sensitivity[] = ['low', 'medium', 'high'];

/** Undefined unless ANOMALY_DETECTION is on. */
export function sensitivityOf({ properties }: Association): Sensitivity | undefined {
  const setting = (wanted: string) => properties.findLast(({ name }) => name === wanted)?.value;
  if (setting('ANOMALY_DETECTION') !== true) return undefined;
  return SENSITIVITIES.find((known) => known === String(setting('SENSITIVITY')).toLowerCase()) ?? 'medium';
}
