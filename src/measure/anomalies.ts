import { DAY_MS, HOUR_MS } from '../core/duration.js';
import type { CheckResult } from '../core/report.js';
import { detect, type Hour, type Sensitivity } from '../trend/index.js';
import { LEARNING_DAYS } from '../trend/window.js';
import type { History } from './history.js';

const LOOK_BACK = LEARNING_DAYS * DAY_MS;

const rounded = (value: number) => Number(value.toPrecision(4));

/** Grades a result against its own past, as one more expectation. While there is too little past, it is never a pass. */
export async function withAnomalies(
  result: CheckResult,
  database: string,
  sensitivity: Sensitivity,
  history: History | undefined,
  now: Date,
): Promise<CheckResult> {
  const { id, value, status } = result;
  const judged = (met: boolean | null, newStatus: CheckResult['status'], message?: string): CheckResult => ({
    ...result,
    status: newStatus,
    expectations: [
      ...result.expectations,
      { name: 'anomaly_detection', expression: 'no drift or step', severity: 'error', met },
    ],
    message: [result.message, message].filter(Boolean).join(' ') || null,
  });
  if (status === 'error') return judged(null, status);
  if (!history)
    return judged(
      null,
      'error',
      'ANOMALY_DETECTION needs stored runs. Leave out --no-store, or name a file with --store.',
    );
  if (value === null) return judged(false, 'fail');

  const hour = Math.floor(now.getTime() / HOUR_MS) * HOUR_MS;
  const stored = await history.store.hours({ id, database }, hour - LOOK_BACK, hour - 1);
  const past = stored.flatMap(({ avg, max, p95, ...rest }) =>
    avg === null || max === null || p95 === null ? [] : { ...rest, avg, max, p95 },
  );
  const latest: Hour = { hour, count: 1, avg: value, max: value, p95: value };
  const {
    isLearning,
    findings: [finding],
  } = detect([...past, latest], { sensitivity });
  if (finding) {
    const { kind, since, before, after } = finding;
    return judged(
      false,
      'fail',
      `A ${kind} from ${rounded(before)} to ${rounded(after)} since ${new Date(since).toISOString().replace('.000', '')}.`,
    );
  }
  if (isLearning)
    return judged(null, status === 'pass' ? 'measured' : status, 'Anomaly detection is still learning.');
  return judged(true, status === 'measured' ? 'pass' : status);
}
