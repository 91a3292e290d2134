import { randomUUID } from 'node:crypto';
import { Cron } from 'croner';
import type { AlertSettings } from '../config/alerts.js';
import { glob } from '../core/glob.js';
import { readAlertState, readAlertStates, writeAlertState } from '../store/alerts.js';
import { addParcel, readdressParcels } from '../store/outbox.js';
import { readSilences } from '../store/silences.js';
import type { Sqlite } from '../store/sqlite/database.js';
import { announce, type Occasion } from './announce.js';
import { keepsIncidents, type Scene } from './audience.js';
import { type Incident, parentsOf } from './incident.js';
import { type Notice, worstFirst } from './message.js';
import type { Envelope } from './outbox.js';
import { matcher, router } from './route.js';
import { type Contact, contactOf, successors, titleOf } from './targets.js';

export const INCIDENT = 'incident:';
const CONTACTS = 'targets';
const LAST_DIGEST = 'digest';

/** An incident outlives its end by this much, so that a run which began before the end cannot reopen it. */
const AFTERLIFE_MS = 900_000;

export const readIncidents = (sqlite: Sqlite) => readAlertStates<Incident>(sqlite, INCIDENT);

/** The state of the alerts within one transaction: what changes it also queues the messages that say so. */
export class Ledger {
  /** Those that have just turned out to have no target. */
  readonly unheard: Incident[] = [];
  private readonly byKey: Map<string, Incident>;
  private readonly contacts: Contact[];

  constructor(
    private readonly sqlite: Sqlite,
    private readonly settings: AlertSettings,
    readonly now: number,
  ) {
    this.byKey = new Map(readIncidents(sqlite).map((incident) => [incident.key, incident]));
    this.contacts = settings.targets.map(contactOf);
    this.followRotations();
  }

  get incidents(): Incident[] {
    return [...this.byKey.values()];
  }

  /** Keeps these incidents, and queues what there is to say of them as one message for each target. */
  tell(incidents: readonly Incident[], occasion: Occasion = 'now', at = this.now): void {
    const scene = this.sceneOf(incidents, at);
    const announcements = incidents.map((incident) => announce(incident, scene, occasion));
    for (const { incident } of announcements) this.keep(incident);
    for (const [id, contact] of new Map(this.contacts.toReversed().map((one) => [one.id, one]))) {
      const alerts = announcements.flatMap(({ notices }) => notices.get(id) ?? []).sort(worstFirst);
      if (keepsIncidents(contact)) for (const alert of alerts) this.queue(contact, [alert], occasion);
      else if (alerts.length > 0) this.queue(contact, alerts, occasion);
    }
  }

  /** However many digests were missed, one is sent. */
  digestIfDue(): void {
    const { pattern, zone } = this.settings.digestAt;
    const last = readAlertState<number>(this.sqlite, LAST_DIGEST);
    const next = last === undefined ? null : new Cron(pattern, { timezone: zone }).nextRun(new Date(last));
    const isDue = next !== null && next.getTime() <= this.now;
    if (isDue) this.tell(this.incidents, 'digest');
    if (isDue || last === undefined) writeAlertState(this.sqlite, LAST_DIGEST, this.now);
  }

  private sceneOf(changed: readonly Incident[], at: number): Scene {
    const silences = readSilences(this.sqlite, this.now).map(({ pattern }) => ({
      matches: matcher(pattern),
      matchesDatabase: glob(pattern),
    }));
    const latest = new Map([...this.byKey, ...changed.map((incident) => [incident.key, incident] as const)]);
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

  private keep(incident: Incident): void {
    const { key, ending, listeners, seenAt, isUnheard } = incident;
    const before = this.byKey.get(key);
    if (isUnheard && !before?.isUnheard) this.unheard.push(incident);
    const isSpent = ending && Object.keys(listeners).length === 0 && this.now - seenAt > AFTERLIFE_MS;
    if (!isSpent && JSON.stringify(incident) === JSON.stringify(before)) return;
    if (isSpent) this.byKey.delete(key);
    else this.byKey.set(key, incident);
    writeAlertState(this.sqlite, INCIDENT + key, this.byKey.get(key));
  }

  private queue(contact: Contact, alerts: readonly Notice[], occasion: Occasion): void {
    const kind = occasion === 'digest' ? 'digest' : 'alert';
    const message = { id: randomUUID(), kind, createdAt: new Date(this.now).toISOString(), alerts } as const;
    addParcel(this.sqlite, contact.id, 0, { message, title: titleOf(contact) } satisfies Envelope);
  }

  /** A target whose secret has changed takes over the messages and the open alerts of the old one. */
  private followRotations(): void {
    const before = readAlertState<Contact[]>(this.sqlite, CONTACTS) ?? [];
    if (JSON.stringify(before) === JSON.stringify(this.contacts)) return;
    writeAlertState(this.sqlite, CONTACTS, this.contacts);
    const heirs = successors(before, this.contacts);
    for (const [old, heir] of heirs) readdressParcels(this.sqlite, old, heir);
    for (const incident of this.incidents) {
      const listeners = Object.entries(incident.listeners).map(([id, one]) => [heirs.get(id) ?? id, one]);
      this.keep({ ...incident, listeners: Object.fromEntries(listeners) });
    }
  }
}
