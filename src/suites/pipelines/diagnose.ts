import type { PipelinesSettings } from '../../config/pipelines.js';
import { SECONDS_IN } from '../../core/duration.js';
import { divide, type Exact, exact } from '../../core/exact.js';
import { type Micros, SECOND } from '../../core/time.js';
import { MAX_FUTURE_SECONDS } from '../../metrics/latest.js';
import type { RunRecord } from './metadata.js';
import { leadFitsZone } from './offsets.js';
import type { Diagnosis, Facts, FindingKind, Lag, Lags } from './pipeline.js';

const DEFAULTS = { criticalRatio: '1.5', realtime: 5 * SECONDS_IN.minute, daily: 12 * SECONDS_IN.hour };

/** What orchestrators call the outcome of a run. */
const SUCCEEDED = /^\s*(success|succeeded)\s*$/i;
const FAILED = /^\s*(error|failed|failure)\s*$/i;
const RUNNING = /^\s*running\s*$/i;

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
  const lead = largest(ages.flatMap((age) => (age?.lt(-MAX_FUTURE_SECONDS) ? age.negated() : [])));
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

function tierOf(sla: Exact, { realtime, daily }: PipelinesSettings['tiers']): Diagnosis['tier'] {
  if (sla.lte(realtime ?? DEFAULTS.realtime)) return 'realtime';
  return sla.gte(daily ?? DEFAULTS.daily) ? 'daily' : 'hourly';
}

export function diagnose(facts: Facts, { criticalRatio, tiers }: PipelinesSettings): Diagnosis {
  const { settings, record, missing } = facts;
  const promised = settings?.sla ?? record?.sla ?? (missing?.sla ? exact(missing.sla) : null);
  const sla = promised?.isFinite() && promised.gt(0) ? promised : null;
  const lags = lagsOf(facts);
  return {
    ...facts,
    owner: settings?.owner ?? record?.owner ?? missing?.owner ?? null,
    sla,
    criticalLag: sla?.times(criticalRatio ?? DEFAULTS.criticalRatio) ?? null,
    tier: sla && tierOf(sla, tiers),
    lags,
    ratio: lags.graded && sla && divide(lags.graded, sla),
    findings: findingsOf(facts, lags, sla),
  };
}
