import { type State, withChanges } from '../store/index.js';
import { outageKey } from '../store/latest.js';
import { type Observation, parentsOf } from '../store/observation.js';
import { abridged, type Ending, INCIDENT, type Incident, incidentsIn, statusOf } from './incident.js';

// What is wrong, whoever is told of it. Both functions give the incidents that they changed.

interface Times {
  readonly at: number;
  readonly seenAt: number;
}

type Results = [Observation, ...Observation[]];

const TROUBLE = ['warn', 'fail', 'error'];

/** Takes in results that arrive together. A series that is absent from them stays as it was. */
export function track(
  incidents: readonly Incident[],
  results: readonly Observation[],
  times: Times,
): Incident[] {
  const run = new Arrival(results);
  const known = new Set(incidents.map(({ key }) => key));
  return [
    ...incidents.flatMap((incident) => next(incident, run, times) ?? []),
    ...[...run.troubles].flatMap(([key, troubles]) => (known.has(key) ? [] : opened(key, troubles, times))),
  ];
}

/** Ends the incidents of series that are no longer checked. Whatever next sends alerts from this store tells of it. */
export function endIncidents(state: State, ids: readonly string[], now = Date.now()): void {
  // An outage that nothing finds any more may have healed, which the next run with alerts tells as a recovery.
  const series = new Set(ids.filter((id) => !id.startsWith(outageKey(''))));
  const ended = series.size > 0 ? retire(incidentsIn(state), series, { at: now, seenAt: now }) : [];
  state.alerts = withChanges(
    state.alerts,
    ended.map((incident) => [INCIDENT + incident.key, incident]),
  );
}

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

/** Results that arrive together, by what they say of each incident. */
class Arrival {
  /** By the key of their incident. */
  readonly troubles = new Map<string, Results>();
  /** By its own id and those of its parents, each result that is not merely the effect of another's error. */
  readonly answers = new Map<string, Observation>();
  /** Every id that the run speaks of, and whether it got a value. */
  readonly isMeasured = new Map<string, boolean>();

  constructor(results: readonly Observation[]) {
    const errors = new Set(results.filter(({ status }) => status === 'error').map(({ series }) => series));
    for (const result of results) {
      const key = keyOf(result, errors);
      if (TROUBLE.includes(result.status)) this.addTrouble(key, abridged(result));
      for (const id of [result.series, ...parentsOf(result)]) {
        if (key === result.series && (id === key || !this.answers.has(id))) this.answers.set(id, result);
        this.isMeasured.set(id, this.isMeasured.get(id) || result.status !== 'error');
      }
    }
  }

  private addTrouble(key: string, result: Observation): void {
    const others = this.troubles.get(key);
    if (!others) this.troubles.set(key, [result]);
    else if (result.series === key) others.unshift(result);
    else others.push(result);
  }
}

/** Errors of one cause are one incident. */
function keyOf(result: Observation, errors: ReadonlySet<string>): string {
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

function next(incident: Incident, run: Arrival, times: Times): Incident | undefined {
  const { key, ending, unreachable, listeners, since, failingSince, refusals } = incident;
  if (unreachable && !ending) return nextOfOutage(incident, run, times);
  const troubles = run.troubles.get(key);
  if (!troubles) {
    const end = ending ? undefined : endingOf(incident, run);
    return end && { ...incident, ...times, ending: end };
  }
  const fresh = { ...opened(key, troubles, times), listeners };
  if (ending) return fresh;
  const stillFailing = fresh.failingSince === undefined ? undefined : (failingSince ?? times.at);
  return { ...fresh, since, failingSince: stillFailing, refusals, isUnheard: incident.isUnheard };
}

function endingOf(incident: Incident, run: Arrival): Ending | undefined {
  const answer = run.answers.get(incident.key);
  if (!answer) return undefined;
  if (answer.series !== incident.key) return { event: 'recovered' };
  // A failure whose expectation was taken away has not healed.
  if (answer.status === 'measured' && statusOf(incident) !== 'error') return { event: 'retired' };
  // Where two names differ only in case and the first is removed, the second takes over its id.
  const { name } = incident.results[0];
  if (name !== answer.name && name.toLowerCase() === answer.name.toLowerCase()) return { event: 'retired' };
  return { event: 'recovered', result: abridged(answer) };
}

/** Only what found a database down can find it up: another job may reach it as another user. */
function nextOfOutage(incident: Incident, run: Arrival, times: Times): Incident | undefined {
  const troubles = run.troubles.get(incident.key) ?? [];
  const unseen = incident.results.filter(({ series }) => !run.isMeasured.has(series));
  const [first, ...more] = [...troubles, ...unseen];
  if (troubles.length === 0) {
    if (unseen.length === incident.results.length) return undefined;
    if (!first || incident.results.some(({ series }) => run.isMeasured.get(series)))
      return { ...incident, ...times, ending: { event: 'recovered' } };
  }
  return first && { ...incident, ...times, results: [first, ...more] };
}
