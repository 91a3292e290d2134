import { checkUse } from '../binder/signature.js';
import { fault, throwIfAny } from '../core/diagnostic.js';
import { type FunctionRelation, formatName, parse } from '../parser/index.js';
import type { Check } from './check.js';
import { metricAt } from './custom-metrics.js';
import type { Site } from './site.js';
import { argumentsOf, parseTableArgument, placedAt, SCAN } from './table-functions.js';

/** Builds the check that the arguments of SYSTEM$DATA_METRIC_SCAN describe. */
export function scannedCheck(call: FunctionRelation, site: Site): Check {
  const {
    REF_ENTITY_NAME: table,
    METRIC_NAME: name,
    ARGUMENT_NAME: columns,
    ARGUMENT_EXPRESSION: expression,
  } = argumentsOf(call);
  const { span } = call;
  if (!table || !name || !columns)
    throw fault('signature', `${SCAN} needs REF_ENTITY_NAME, METRIC_NAME and ARGUMENT_NAME`, { span });
  const lambda = expression === undefined ? '' : `, ${columns} -> ${expression}\n`;
  const parsed = parse(
    `ALTER TABLE ${formatName(parseTableArgument(table, call))} ADD DATA METRIC FUNCTION ${name} ON (${columns}${lambda})`,
  );
  const { statements, diagnostics } = placedAt(call, parsed);
  const [statement, ...others] = statements;
  const [association, ...more] = statement?.kind === 'addMetrics' ? statement.associations : [];
  const hasExtras = diagnostics.length + others.length + more.length > 0;
  if (statement?.kind !== 'addMetrics' || !association || hasExtras) {
    throw fault('signature', `The arguments of ${SCAN} do not name a metric and its columns`, {
      span,
      hint: diagnostics[0]?.message,
    });
  }
  const metric = metricAt(association.metric.name.parts, site);
  throwIfAny(checkUse(metric, association.metric).slice(0, 1));
  return { metric, target: statement.target, association, site, isSuspended: false };
}
