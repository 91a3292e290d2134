import { hidePasswords } from '../config/passwords.js';
import type { CheckResult, Report, Trace } from '../core/report.js';
import type { Observation } from '../store/observation.js';
import type { Freshness } from '../suites/dbt/index.js';
import { limitsOf } from '../suites/dbt/thresholds.js';
import { expectationText, locationText, metricText, tableText, verdicts } from './words.js';

type Traces = ReadonlyMap<string, Trace>;

/** A run's checks, as the store keeps them. */
export function checkObservations(
  { checks, connections }: Report,
  traces: Traces,
  notes: ReadonlyMap<string, unknown>,
): Observation[] {
  return checks.map((check) => ({
    ...observationOf(check, connections[check.connection] ?? '', traces),
    note: notes.get(check.id),
  }));
}

/** A source's ratio is to its error threshold, or else to the one that warns. */
export function sourceObservations({ results, database, traces }: Freshness): Observation[] {
  return results.map(({ source, check }) => {
    const limit = limitsOf(source).at(-1)?.seconds;
    // The run holds its time once for all of its results.
    const { measuredAt: _, ...details } = check.details;
    return {
      ...observationOf(check, database, traces),
      kind: 'source',
      name: source.label,
      ratio: limit && check.value !== null ? check.value / limit : null,
      details,
    };
  });
}

/** For what is about to be stored, shown or sent. */
export function withoutPasswords(observation: Observation): Observation {
  const { message, background } = observation;
  return {
    ...observation,
    message: message && hidePasswords(message),
    background: background?.sql ? { ...background, sql: hidePasswords(background.sql) } : background,
  };
}

function observationOf(check: CheckResult, database: string, traces: Traces): Observation {
  const { id, table, unit, status, value, exactValue, message, details, expectations } = check;
  return {
    series: id,
    kind: 'check',
    name: `${table} ${metricText(check)}`,
    database,
    unit,
    status,
    value,
    exactValue,
    ratio: null,
    thresholds: expectations.map(expectationText).join(', '),
    message,
    details,
    background: {
      ...traces.get(id),
      table,
      measuredTable: tableText(check) === table ? undefined : check.measuredTable,
      verdict: verdictOf(check),
      expectations,
      place: locationText(check),
    },
  };
}

/** What it missed or, if nothing, what it met. */
function verdictOf(check: CheckResult): string | undefined {
  const all = verdicts(check);
  const missed = all.filter(({ met }) => !met);
  return (missed.length > 0 ? missed : all).map(({ text }) => text).join('; ') || undefined;
}
