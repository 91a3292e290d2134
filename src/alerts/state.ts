import { randomUUID } from 'node:crypto';
import { Cron } from 'croner';
import type { AlertSettings } from '../config/alerts.js';
import { DAY_MS } from '../core/duration.js';
import { glob } from '../core/glob.js';
import { type State, silencesAt, withChanges } from '../store/index.js';
import { parentsOf } from '../store/result.js';
import { byKey, INCIDENT, type Incident, incidentsIn } from './incident.js';
import { type Alert, type MessageKind, worstFirst } from './message.js';
import { enqueue, moveMessages } from './outbox.js';
import { type DecisionContext, updateRecipients } from './recipients.js';
import { matcher, router } from './route.js';
import { hasIncidents, replacedIds, type StoredTarget, storedTargetOf, titleOf } from './targets.js';

const TARGETS = 'targets';
const LAST_DIGEST = 'digest';

/** The alerts' part of the state, within one transaction: what changes an incident also queues the messages that say so. */
export class AlertState {
  /** The incidents that have just turned out to have no target. */
  readonly unrouted: Incident[] = [];
  private readonly targets: StoredTarget[];

  constructor(
    private readonly state: State,
    private readonly settings: AlertSettings,
    readonly now: number,
  ) {
    this.targets = settings.targets.map(storedTargetOf);
    this.replaceTargets();
  }

  get incidents(): Incident[] {
    return incidentsIn(this.state);
  }

  /** Stores these incidents, and queues their alerts as one message for each target. */
  queueAlerts(incidents: readonly Incident[], kind: MessageKind = 'alert', at = this.now): void {
    if (incidents.length === 0) return;
    const context = this.contextOf(incidents, kind, at);
    const updates = incidents.map((incident) => updateRecipients(notAfter(this.now, incident), context));
    this.save(updates.map(({ incident }) => incident));
    const createdAt = new Date(this.now).toISOString();
    for (const [id, target] of new Map(this.targets.toReversed().map((one) => [one.id, one]))) {
      const all = updates.flatMap(({ alerts }) => alerts.get(id) ?? []).sort(worstFirst);
      const parts: Alert[][] = hasIncidents(target) || all.length === 0 ? all.map((alert) => [alert]) : [all];
      enqueue(
        this.state,
        id,
        parts.map((alerts) => ({
          title: titleOf(target),
          message: { id: randomUUID(), kind, createdAt, alerts },
        })),
      );
    }
  }

  /** However many digests were missed, one is sent. */
  digestIfDue(): void {
    const { pattern, zone } = this.settings.digestAt;
    const last = this.state.alerts.get(LAST_DIGEST) as number | undefined;
    const next = last === undefined ? null : new Cron(pattern, { timezone: zone }).nextRun(new Date(last));
    const isDue = next !== null && next.getTime() <= this.now;
    if (isDue) this.queueAlerts(this.incidents, 'digest');
    // A clock that was days ahead must not put the next digest off by as much.
    if (isDue || last === undefined || last > this.now + DAY_MS) this.put([[LAST_DIGEST, this.now]]);
  }

  private contextOf(changed: readonly Incident[], kind: MessageKind, at: number): DecisionContext {
    const silences = silencesAt(this.state, this.now).map(({ pattern }) => ({
      matches: matcher(pattern),
      matchesDatabase: glob(pattern),
    }));
    const latest = byKey([...this.incidents, ...changed]);
    // A series' own incident is out of date while its error belongs to another incident.
    const errorIncidents = new Map<string, string>();
    for (const { key, results, ending } of latest.values())
      for (const { series, status } of ending ? [] : results)
        if (status === 'error' && (series !== key || !errorIncidents.has(series)))
          errorIncidents.set(series, key);
    return {
      kind,
      at,
      now: this.now,
      targets: this.targets,
      routeOf: router(this.settings.routes),
      isSuppressed: (result, { key, unreachable }) =>
        silences.some((one) => one.matches(result) || (unreachable && one.matchesDatabase(unreachable))) ||
        (!unreachable &&
          [result.series, ...parentsOf(result)].some((id) => (errorIncidents.get(id) ?? key) !== key)),
    };
  }

  /** An incident that has ended is dropped once every recipient has been told. */
  private save(incidents: readonly Incident[]): void {
    const changes = incidents.flatMap((incident) => {
      const key = INCIDENT + incident.key;
      const before = this.state.alerts.get(key) as Incident | undefined;
      if (incident.isUnheard && !before?.isUnheard) this.unrouted.push(incident);
      const after = incident.ending && Object.keys(incident.listeners).length === 0 ? undefined : incident;
      return isSame(before, after) ? [] : [[key, after] as const];
    });
    this.put(changes);
  }

  private put(changes: readonly (readonly [string, unknown])[]): void {
    this.state.alerts = withChanges(this.state.alerts, changes);
  }

  /** A target whose secret has changed takes over the messages and the open alerts of the old one. */
  private replaceTargets(): void {
    const before = (this.state.alerts.get(TARGETS) ?? []) as StoredTarget[];
    if (JSON.stringify(before) === JSON.stringify(this.targets)) return;
    this.put([[TARGETS, this.targets]]);
    const newIds = replacedIds(before, this.targets);
    moveMessages(this.state, newIds);
    this.save(
      this.incidents.map((incident) => {
        const recipients = Object.entries(incident.listeners).map(([id, one]) => [newIds.get(id) ?? id, one]);
        return { ...incident, listeners: Object.fromEntries(recipients) };
      }),
    );
  }
}

/** Compares results by identity: they are large, and are the same objects unless a run brought new ones. */
const isSame = (one?: Incident, other?: Incident) =>
  one?.results === other?.results &&
  JSON.stringify({ ...one, results: 0 }) === JSON.stringify({ ...other, results: 0 });

/** After a clock is set back, a time in the future would put off a `for`, or the retry after a refusal. */
function notAfter(now: number, incident: Incident): Incident {
  const { since, failingSince, at, refusals } = incident;
  return {
    ...incident,
    since: Math.min(since, now),
    failingSince: failingSince && Math.min(failingSince, now),
    at: Math.min(at, now),
    refusals: Object.fromEntries(Object.entries(refusals).filter(([, time]) => time <= now)),
  };
}
