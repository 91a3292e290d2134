// Opens, updates and ends incidents, whichever targets are told of them.
import { type State, withChanges } from '../store/index.js';
import { outageKey } from '../store/latest.js';
import { parentsOf, type StoredResult } from '../store/result.js';
import { abridged, type Ending, INCIDENT, type Incident, incidentsIn, statusOf } from './incident.js';

type Times = Pick<Incident, 'at' | 'seenAt'>;

type Results = [StoredResult, ...StoredResult[]];

const TROUBLE = ['warn', 'fail', 'error'];

/** Gives the incidents that a batch of results opens or changes. An absent series stays as it was. */
export function track(
  incidents: readonly Incident[],
  results: readonly StoredResult[],
  times: Times,
): Incident[] {
  const batch = new BatchIndex(results);
  const known = new Set(incidents.map(({ key }) => key));
  return [
    ...incidents.flatMap((incident) => next(incident, batch, times) ?? []),
    ...[...batch.troubles].flatMap(([key, troubles]) => (known.has(key) ? [] : opened(key, troubles, times))),
  ];
}

/** Ends the incidents of series that are no longer checked. The next process with targets sends the alerts. */
export function endIncidents(state: State, ids: readonly string[], now = Date.now()): void {
  // An outage that nothing finds any more may have healed, which the next run with alerts tells as a recovery.
  const series = new Set(ids.filter((id) => !id.startsWith(outageKey(''))));
  const ended = series.size > 0 ? retire(incidentsIn(state), series, { at: now, seenAt: now }) : [];
  state.alerts = withChanges(
    state.alerts,
    ended.map((incident) => [INCIDENT + incident.key, incident]),
  );
}

/** Gives the incidents that lose a result, or end, because these ids are no longer checked. */
export function retire(incidents: readonly Incident[], ids: ReadonlySet<string>, times: Times): Incident[] {
  return incidents.flatMap((incident) => {
    const [first, ...more] = incident.results.filter(({ series }) => !ids.has(series));
    if (incident.ending || (first && more.length + 1 === incident.results.length && !ids.has(incident.key)))
      return [];
    return first && !ids.has(incident.key)
      ? { ...incident, results: [first, ...more] satisfies Results }
      : { ...incident, ...times, ending: { event: 'retired' as const } };
  });
}

/** A batch of results, indexed by the incidents that they concern. */
class BatchIndex {
  /** The warnings, failures and errors, by the key of their incident. */
  readonly troubles = new Map<string, Results>();
  /** By its own id and those of its parents, each result that is not merely the effect of another's error. */
  readonly directResults = new Map<string, StoredResult>();
  /** Every id in the batch, parents included, and whether it got a value. */
  readonly isMeasured = new Map<string, boolean>();

  constructor(results: readonly StoredResult[]) {
    const errors = new Set(results.filter(({ status }) => status === 'error').map(({ series }) => series));
    for (const result of results) {
      const key = keyOf(result, errors);
      if (TROUBLE.includes(result.status)) this.addTrouble(key, abridged(result));
      for (const id of [result.series, ...parentsOf(result)]) {
        if (key === result.series && (id === key || !this.directResults.has(id)))
          this.directResults.set(id, result);
        this.isMeasured.set(id, this.isMeasured.get(id) || result.status !== 'error');
      }
    }
  }

  private addTrouble(key: string, result: StoredResult): void {
    const others = this.troubles.get(key);
    if (!others) this.troubles.set(key, [result]);
    else if (result.series === key) others.unshift(result);
    else others.push(result);
  }
}

/** Errors of one cause are one incident. */
function keyOf(result: StoredResult, errors: ReadonlySet<string>): string {
  if (result.status !== 'error') return result.series;
  const database = result.background?.unreachable;
  return database ? outageKey(database) : (parentsOf(result).find((id) => errors.has(id)) ?? result.series);
}

function opened(key: string, results: Results, times: Times): Incident {
  const [{ status, background }] = results;
  return {
    key,
    unreachable: status === 'error' ? background?.unreachable : undefined,
    results,
    since: times.at,
    failingSince: status === 'warn' ? undefined : times.at,
    ...times,
    listeners: {},
    refusals: {},
  };
}

function next(incident: Incident, batch: BatchIndex, times: Times): Incident | undefined {
  const { key, ending, unreachable, listeners, since, failingSince, refusals } = incident;
  if (unreachable && !ending) return nextOfOutage(incident, batch, times);
  const troubles = batch.troubles.get(key);
  if (!troubles) {
    const end = ending ? undefined : endingOf(incident, batch);
    return end && { ...incident, ...times, ending: end };
  }
  const fresh = { ...opened(key, troubles, times), listeners };
  if (ending) return fresh;
  const stillFailing = fresh.failingSince === undefined ? undefined : (failingSince ?? times.at);
  return { ...fresh, since, failingSince: stillFailing, refusals, isUnheard: incident.isUnheard };
}

function endingOf(incident: Incident, batch: BatchIndex): Ending | undefined {
  const result = batch.directResults.get(incident.key);
  if (!result) return undefined;
  if (result.series !== incident.key) return { event: 'recovered' };
  // A failure whose expectation was taken away has not healed.
  if (result.status === 'measured' && statusOf(incident) !== 'error') return { event: 'retired' };
  // Where two names differ only in case and the first is removed, the second takes over its id.
  const { name } = incident.results[0];
  if (name !== result.name && name.toLowerCase() === result.name.toLowerCase()) return { event: 'retired' };
  return { event: 'recovered', result: abridged(result) };
}

/** Only a result that belongs to an outage can end it: another job may reach the database as another user. */
function nextOfOutage(incident: Incident, batch: BatchIndex, times: Times): Incident | undefined {
  const troubles = batch.troubles.get(incident.key) ?? [];
  const absent = incident.results.filter(({ series }) => !batch.isMeasured.has(series));
  const [first, ...more] = [...troubles, ...absent];
  if (troubles.length === 0) {
    if (absent.length === incident.results.length) return undefined;
    if (!first || incident.results.some(({ series }) => batch.isMeasured.get(series)))
      return { ...incident, ...times, ending: { event: 'recovered' } };
  }
  return first && { ...incident, ...times, results: [first, ...more] };
}
