import { formatDuration, SECONDS_IN } from '../../core/duration.js';
import { divide, exact } from '../../core/exact.js';
import type { CheckResult, ExpectationResult, Member, Status } from '../../core/report.js';
import { toDate } from '../../core/time.js';
import { seenMember } from '../../measure/missing.js';
import type { Observation } from '../../store/observation.js';
import type { Lag, Pipeline } from './pipeline.js';
import { sentencesOf } from './sentences.js';

// The forms in which a pipeline leaves this folder.

const inMinutes = (lag: Lag) => (lag ? divide(lag, exact(SECONDS_IN.minute)) : null);
const minutes = (lag: Lag) => inMinutes(lag)?.toNumber() ?? null;

const STATUSES: Record<Pipeline['status'], Status> = { OK: 'pass', WARN: 'warn', CRITICAL: 'fail' };

const statusOf = ({ fault, status }: Pipeline): Status => (fault ? 'error' : STATUSES[status]);
const messageOf = (pipeline: Pipeline) => sentencesOf(pipeline).join(' ') || null;

function figuresOf({ owner, tier, status, sla, ratio, lags, record }: Pipeline) {
  return {
    owner,
    tier,
    status,
    slaMinutes: minutes(sla),
    slaRatio: ratio?.toNumber() ?? null,
    wallClockLagMinutes: minutes(lags.wallClock),
    eventLagMinutes: minutes(lags.event),
    ingestLagMinutes: minutes(lags.ingest),
    lastRunStatus: record?.status ?? null,
    rowsProcessed: record?.rowsProcessed ?? null,
  };
}

export function asJson(pipeline: Pipeline) {
  const { id, name, findings, data, fault } = pipeline;
  const futureRows = data ? (data.future?.rows ?? 0) : null;
  return {
    id,
    name,
    ...figuresOf(pipeline),
    futureRows,
    findings,
    message: messageOf(pipeline),
    error: fault?.message ?? null,
  };
}

function thresholdsOf({ sla, criticalLag }: Pipeline): string | undefined {
  if (!sla || !criticalLag) return undefined;
  return `WARN over ${formatDuration(sla.toNumber())}, CRITICAL over ${formatDuration(criticalLag.toNumber())}`;
}

function expectationsOf({ lags, sla, criticalLag, fault }: Pipeline): ExpectationResult[] {
  const limits = [
    ['within_sla', sla, 'warn'],
    ['not_critical', criticalLag, 'error'],
  ] as const;
  return limits.flatMap(([name, limit, severity]) =>
    limit
      ? {
          name,
          expression: `VALUE <= ${limit}`,
          severity,
          met: fault ? null : (lags.graded?.lte(limit) ?? false),
        }
      : [],
  );
}

function verdictOf({ lags: { graded }, sla, ratio }: Pipeline): string | undefined {
  if (!graded) return undefined;
  const lag = `${formatDuration(graded.toNumber())} behind`;
  if (!sla || !ratio) return lag;
  // Rounded up, so that a lag over its SLA never reads as 1 times it.
  return `${lag}, ${ratio.times(100).ceil().div(100)} times its SLA of ${formatDuration(sla.toNumber())}`;
}

function memberOf(pipeline: Pipeline): Member | undefined {
  const { name, family, record, missing } = pipeline;
  if (!family || !record) return missing;
  const seen = seenMember(family, [name], statusOf(pipeline), toDate(record.now).toISOString());
  return { ...seen, owner: record.owner ?? undefined, sla: record.sla?.toString() };
}

export function asObservation(pipeline: Pipeline): Observation {
  const { id, name, database, lags, ratio, findings, sql, fault } = pipeline;
  return {
    series: id,
    kind: 'pipeline',
    name,
    database,
    unit: 'minutes',
    status: statusOf(pipeline),
    value: minutes(lags.graded),
    exactValue: null,
    ratio: ratio?.toNumber() ?? null,
    thresholds: thresholdsOf(pipeline),
    message: messageOf(pipeline),
    details: { ...figuresOf(pipeline), findings: findings.join(',') },
    background: {
      verdict: verdictOf(pipeline),
      expectations: expectationsOf(pipeline),
      sql: sql?.join('\n') || undefined,
      unreachable: fault?.unreachable,
      member: memberOf(pipeline),
    },
  };
}

/** As a check of the graded lag in seconds, for the exit code, JUnit and Markdown. */
export function asCheck(pipeline: Pipeline): CheckResult {
  const { id, name, connection, lags, settings, owner, tier } = pipeline;
  const { line = 1, column = 1 } = settings?.place.span?.start ?? {};
  return {
    id,
    connection,
    table: name,
    metric: 'PIPELINE_LAG',
    columns: [],
    arguments: '',
    filter: null,
    group: null,
    value: lags.graded?.toNumber() ?? null,
    exactValue: lags.graded?.toString() ?? null,
    unit: 'seconds',
    status: statusOf(pipeline),
    expectations: expectationsOf(pipeline),
    message: messageOf(pipeline),
    details: { ...(owner && { owner }), ...(tier && { tier }) },
    location: { file: settings?.place.file ?? null, line, column },
  };
}
