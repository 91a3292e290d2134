import type { PipelinesSettings } from '../../config/pipelines.js';
import { SECONDS_IN } from '../../core/duration.js';
import { divide, type Exact, exact } from '../../core/exact.js';
import { type Micros, SECOND } from '../../core/time.js';
import { TOLERATED_LEAD } from '../../metrics/latest.js';
import type { RunRecord } from './metadata.js';
import { leadFitsZone } from './offsets.js';
import type { Facts, FindingKind, Lag, Lags, Pipeline } from './pipeline.js';

const DEFAULTS = { criticalRatio: '1.5', realtime: 5 * SECONDS_IN.minute, daily: 12 * SECONDS_IN.hour };

/** What orchestrators call the outcome of a run. */
const SUCCEEDED = /^\s*(success|succeeded)\s*$/i;
const FAILED = /^\s*(error|failed|failure)\s*$/i;
const RUNNING = /^\s*running\s*$/i;

const AT_LEAST_WARN: readonly FindingKind[] = [
  'empty_load',
  'future_timestamps',
  'no_sla',
  'row_missing',
  'rows_hidden',
];

const largest = (values: readonly Exact[]) => values.toSorted((one, other) => other.comparedTo(one))[0];

function since(time: Micros | null | undefined, now: Micros): Lag {
  return time === null || time === undefined ? time : divide(exact(now - time), exact(SECOND));
}

/** Only an entry with an SLA of its own does without a metadata row. For any other, no row means no success. */
function wallClockOf({ record, settings }: Facts): Lag {
  if (record) return since(record.lastSuccess, record.now);
  return settings?.sla ? undefined : null;
}

/** Where the status is a word that we do not know, the timestamps tell. */
function lastRunSucceeded({ status, lastRun, lastSuccess }: RunRecord): boolean {
  if (status === null || SUCCEEDED.test(status)) return true;
  if (FAILED.test(status) || RUNNING.test(status)) return false;
  return lastRun !== null && lastSuccess !== null && lastSuccess >= lastRun;
}

function lagsOf(facts: Facts): Lags {
  const { record, data, fault } = facts;
  const wallClock = wallClockOf(facts);
  const event = data && since(data.event, data.now);
  const ingest = data && since(data.ingest, data.now);
  const dataLag = fault ? null : ingest === undefined ? event : ingest;
  const known = [wallClock, dataLag].filter((lag) => lag !== undefined);
  const graded = known.every((lag) => lag !== null) ? (largest(known) ?? null) : null;
  const ages = [
    wallClock,
    record && since(record.lastRun, record.now),
    data && since(data.future?.latest, data.now),
  ];
  const lead = largest(ages.flatMap((age) => (age?.lt(-TOLERATED_LEAD) ? age.negated() : [])));
  return { wallClock, event, ingest, data: dataLag, graded, lead };
}

function findingsOf(
  { record, settings, missing, restrictedTables = [] }: Facts,
  { wallClock, event, ingest, data, graded, lead }: Lags,
  sla: Exact | null,
): FindingKind[] {
  const isOver = (lag: Lag) => Boolean(sla && lag?.gt(sla));
  const isWithin = (lag: Lag) => Boolean(sla && lag?.lte(sla));
  // Of a pipeline that only its row described, nothing else is known.
  const isGone = missing !== undefined && !settings;
  const holds: Record<FindingKind, boolean> = {
    no_input: isWithin(wallClock) && isOver(data),
    loader_stuck: isWithin(data) && isOver(wallClock),
    down: isOver(graded) && !isWithin(wallClock) && !isWithin(data),
    late_arrivals: isOver(event) && isWithin(ingest),
    empty_load: record?.rowsProcessed === 0 && lastRunSucceeded(record) && !settings?.allowsEmptyLoad,
    last_run_failed: FAILED.test(record?.status ?? ''),
    no_data: graded === null && !isGone,
    future_timestamps: lead !== undefined,
    timezone_offset: lead !== undefined && leadFitsZone(lead.toNumber(), sla?.toNumber()),
    no_sla: sla === null && !isGone,
    row_missing: missing !== undefined,
    rows_hidden: restrictedTables.length > 0,
  };
  return (Object.keys(holds) as FindingKind[]).filter((kind) => holds[kind]);
}

function tierOf(sla: Exact, { realtime, daily }: PipelinesSettings['tiers']): Pipeline['tier'] {
  if (sla.lte(realtime ?? DEFAULTS.realtime)) return 'realtime';
  return sla.gte(daily ?? DEFAULTS.daily) ? 'daily' : 'hourly';
}

export function grade(facts: Facts, { criticalRatio, tiers }: PipelinesSettings): Pipeline {
  const { settings, record, missing } = facts;
  const promised = settings?.sla ?? record?.sla ?? (missing?.sla ? exact(missing.sla) : null);
  const sla = promised?.isFinite() && promised.gt(0) ? promised : null;
  const criticalLag = sla?.times(criticalRatio ?? DEFAULTS.criticalRatio) ?? null;
  const lags = lagsOf(facts);
  const findings = findingsOf(facts, lags, sla);
  const { graded } = lags;

  let status: Pipeline['status'] = 'OK';
  const isCritical =
    findings.includes('no_data') || missing?.wasFailing || (criticalLag && graded?.gt(criticalLag));
  if (isCritical) status = 'CRITICAL';
  else if ((sla && graded?.gt(sla)) || findings.some((kind) => AT_LEAST_WARN.includes(kind))) status = 'WARN';

  const owner = settings?.owner ?? record?.owner ?? missing?.owner ?? null;
  return {
    ...facts,
    owner,
    sla,
    criticalLag,
    tier: sla && tierOf(sla, tiers),
    lags,
    ratio: graded && sla && divide(graded, sla),
    status,
    findings,
  };
}

/** No data is the worst freshness there is. Then comes the ratio, which lets seconds and days share a list. */
export function worstFirst(pipelines: readonly Pipeline[]): Pipeline[] {
  const rankOf = ({ lags, ratio }: Pipeline) =>
    lags.graded === null ? Number.MAX_VALUE : (ratio?.toNumber() ?? -Number.MAX_VALUE);
  return pipelines
    .map((pipeline) => ({ pipeline, rank: rankOf(pipeline) }))
    .sort(
      (one, other) => Math.sign(other.rank - one.rank) || (one.pipeline.name < other.pipeline.name ? -1 : 1),
    )
    .map(({ pipeline }) => pipeline);
}
