import { didYouMean } from '../../../core/suggest.js';
import type { Criteria, Period, Threshold } from '../source.js';
import { WHOLE } from './kinds.js';
import type { DbtValue, Warn } from './value.js';

const PERIODS: readonly Period[] = ['minute', 'hour', 'day'];

const UNSET: Threshold = { count: null, period: null };

export const NO_CRITERIA: Criteria = { warn_after: UNSET, error_after: UNSET, filter: null };

const isComplete = (threshold: Threshold | null) =>
  threshold !== null && threshold.count !== null && threshold.period !== null;

export function hasThreshold(criteria: Criteria | null): boolean {
  return criteria !== null && (isComplete(criteria.warn_after) || isComplete(criteria.error_after));
}

/** Reads a `freshness` block. Null means that freshness is turned off. */
export function readCriteria(freshness: DbtValue, warn: Warn): Criteria | null {
  if (freshness.data === null) return null;
  return {
    warn_after: readThreshold(freshness.get('warn_after'), warn),
    error_after: readThreshold(freshness.get('error_after'), warn),
    filter: freshness.get('filter').text ?? null,
  };
}

/** After `freshness: null`, only a complete threshold turns freshness back on, and it inherits nothing. */
export function mergeCriteria(base: Criteria | null, update: Criteria | null): Criteria | null {
  if (base === null || update === null) return hasThreshold(update) ? update : null;
  const merged = (key: 'warn_after' | 'error_after') =>
    update[key] === null || isComplete(update[key]) ? update[key] : base[key];
  return {
    warn_after: merged('warn_after'),
    error_after: merged('error_after'),
    filter: update.filter ?? base.filter,
  };
}

function readThreshold(value: DbtValue, warn: Warn): Threshold | null {
  if (value.data === null) return null;
  const threshold = { count: value.get('count').as(WHOLE) ?? null, period: readPeriod(value.get('period')) };
  if (value.keys.length > 0 && !isComplete(threshold)) {
    const missing = threshold.count === null ? 'count' : 'period';
    warn(value.warning(`has no ${missing}, so it is ignored`, 'Give both, as in {count: 12, period: hour}.'));
  }
  return threshold;
}

function readPeriod(value: DbtValue): Period | null {
  const text = value.text?.trim();
  const period = text === undefined ? null : PERIODS.find((known) => known === text);
  if (period !== undefined) return period;
  throw value.fault(`must be minute, hour or day, not "${text}"`, didYouMean(text ?? '', PERIODS));
}
