import { SECONDS_IN } from '../../core/duration.js';
import type { Severity } from '../../core/report.js';
import { type Criterion, criterionOf } from '../../measure/task.js';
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

export function expectationsOf(source: SourceTable): Criterion[] {
  const { span } = source.place;
  const limits = limitsOf(source).map(({ name, severity, seconds }) =>
    criterionOf(name, severity, span, String(seconds)),
  );
  // A table that has been stale for longer than its filter reaches back is an error, whatever its thresholds.
  const isFiltered = source.loadedAtField !== undefined && Boolean(source.criteria.filter);
  if (!isFiltered || limits.some(({ severity }) => severity === 'error')) return limits;
  return [...limits, criterionOf('has_rows', 'error', span)];
}
