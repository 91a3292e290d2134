import { randomUUID } from 'node:crypto';
import { Cron } from 'croner';
import type { AlertSettings } from '../config/alerts.js';
import { glob } from '../core/glob.js';
import { type State, silencesAt, withChanges } from '../store/index.js';
import { parentsOf } from '../store/observation.js';
import { announce, type Occasion } from './announce.js';
import { keepsIncidents, type Scene } from './audience.js';
import { INCIDENT, type Incident, incidentsIn } from './incident.js';
import { type Notice, worstFirst } from './message.js';
import { enqueue, readdress } from './outbox.js';
import { matcher, router } from './route.js';
import { type Contact, contactOf, successors, titleOf } from './targets.js';

const CONTACTS = 'targets';
const LAST_DIGEST = 'digest';

/** The alerts' part of the state, within one transaction: what changes an incident also queues the messages that say so. */
export class AlertState {
  /** The incidents that have just turned out to have no target. */
  readonly unheard: Incident[] = [];
  private readonly contacts: Contact[];

  constructor(
    private readonly state: State,
    private readonly settings: AlertSettings,
    readonly now: number,
  ) {
    this.contacts = settings.targets.map(contactOf);
    this.followRotations();
  }

  get incidents(): Incident[] {
    return incidentsIn(this.state);
  }

  /** Keeps these incidents, and queues what there is to say of them as one message for each target. */
  tell(incidents: readonly Incident[], occasion: Occasion = 'now', at = this.now): void {
    if (incidents.length === 0) return;
    const scene = this.sceneOf(incidents, at);
    const announcements = incidents.map((incident) =>
      announce(notAfter(this.now, incident), scene, occasion),
    );
    this.keep(announcements.map(({ incident }) => incident));
    const kind = occasion === 'digest' ? 'digest' : 'alert';
    const createdAt = new Date(this.now).toISOString();
    for (const [id, contact] of new Map(this.contacts.toReversed().map((one) => [one.id, one]))) {
      const all = announcements.flatMap(({ notices }) => notices.get(id) ?? []).sort(worstFirst);
      const parts: Notice[][] =
        keepsIncidents(contact) || all.length === 0 ? all.map((alert) => [alert]) : [all];
      enqueue(
        this.state,
        id,
        parts.map((alerts) => ({
          title: titleOf(contact),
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
    if (isDue) this.tell(this.incidents, 'digest');
    // A clock that was days ahead must not put the next digest off by as much.
    if (isDue || last === undefined || last > this.now + 86_400_000) this.put([[LAST_DIGEST, this.now]]);
  }

  private sceneOf(changed: readonly Incident[], at: number): Scene {
    const silences = silencesAt(this.state, this.now).map(({ pattern }) => ({
      matches: matcher(pattern),
      matchesDatabase: glob(pattern),
    }));
    const latest = new Map([...this.incidents, ...changed].map((incident) => [incident.key, incident]));
    // What is known of a series is out of date while the error of something else stands for it.
    const covers = new Map<string, string>();
    for (const { key, results, ending } of latest.values())
      for (const { series, status } of ending ? [] : results)
        if (status === 'error' && (series !== key || !covers.has(series))) covers.set(series, key);
    return {
      at,
      now: this.now,
      contacts: this.contacts,
      routeOf: router(this.settings.routes),
      isWithheld: (result, { key, unreachable }) =>
        silences.some((one) => one.matches(result) || (unreachable && one.matchesDatabase(unreachable))) ||
        (!unreachable && [result.series, ...parentsOf(result)].some((id) => (covers.get(id) ?? key) !== key)),
    };
  }

  /** An incident that has ended is dropped once everyone has been told. */
  private keep(incidents: readonly Incident[]): void {
    const changes = incidents.flatMap((incident) => {
      const key = INCIDENT + incident.key;
      const before = this.state.alerts.get(key) as Incident | undefined;
      if (incident.isUnheard && !before?.isUnheard) this.unheard.push(incident);
      const after = incident.ending && Object.keys(incident.listeners).length === 0 ? undefined : incident;
      return isSame(before, after) ? [] : [[key, after] as const];
    });
    this.put(changes);
  }

  private put(changes: readonly (readonly [string, unknown])[]): void {
    this.state.alerts = withChanges(this.state.alerts, changes);
  }

  /** A target whose secret has changed takes over the messages and the open alerts of the old one. */
  private followRotations(): void {
    const before = (this.state.alerts.get(CONTACTS) ?? []) as Contact[];
    if (JSON.stringify(before) === JSON.stringify(this.contacts)) return;
    this.put([[CONTACTS, this.contacts]]);
    const heirs = successors(before, this.contacts);
    readdress(this.state, heirs);
    this.keep(
      this.incidents.map((incident) => {
        const listeners = Object.entries(incident.listeners).map(([id, one]) => [heirs.get(id) ?? id, one]);
        return { ...incident, listeners: Object.fromEntries(listeners) };
      }),
    );
  }
}

/** Results are large, and are the same objects unless a run brought new ones. */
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
