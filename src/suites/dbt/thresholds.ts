import { SECONDS_IN } from '../../core/duration.js';
import type { Severity } from '../../core/report.js';
import type { Criterion } from '../../measure/task.js';
import type { Expression } from '../../parser/index.js';
import type { SourceTable } from './source.js';

const SEVERITIES = { warn_after: 'warn', error_after: 'error' } as const;

/** The thresholds that are in force. */
export function limitsOf({ criteria }: SourceTable) {
  return (['warn_after', 'error_after'] as const).flatMap((name) => {
    const { count = null, period = null } = criteria[name] ?? {};
    if (count === null || period === null) return [];
    const text = `${count} ${period}${count === 1 ? '' : 's'}`;
    return { name, severity: SEVERITIES[name] as Severity, seconds: count * SECONDS_IN[period], text };
  });
}

/** Built without the parser, which a dbt run then need not load. */
export function expectationsOf(source: SourceTable): Criterion[] {
  const { span } = source.place;
  const value: Expression = {
    kind: 'column',
    parts: [{ kind: 'identifier', name: 'VALUE', quoted: false, span }],
    span,
  };
  const limits = limitsOf(source).map(({ name, severity, seconds }): Criterion => {
    const right: Expression = { kind: 'number', value: String(seconds), span };
    return { name, severity, expression: { kind: 'binary', operator: '<=', left: value, right, span } };
  });
  // A table that has been stale for longer than its filter reaches back is an error, whatever its thresholds.
  const isFiltered = source.loadedAtField !== undefined && Boolean(source.criteria.filter);
  if (!isFiltered || limits.some(({ severity }) => severity === 'error')) return limits;
  return [
    ...limits,
    {
      name: 'has_rows',
      severity: 'error',
      expression: { kind: 'isNull', negated: true, operand: value, span },
    },
  ];
}
