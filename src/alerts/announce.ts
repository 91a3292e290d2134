import { type Audience, audienceOf, keepsIncidents, type Scene } from './audience.js';
import { type Incident, type Listener, statusOf } from './incident.js';
import { type AlertEvent, type Notice, noticeOf } from './message.js';
import type { Contact } from './targets.js';

/** Whether this is the time of the digest. Each occasion serves only its own listeners. */
export type Occasion = 'now' | 'digest';

interface Announcement {
  readonly incident: Incident;
  /** By the id of a target. */
  readonly notices: ReadonlyMap<string, Notice>;
}

/** What a listener is told, and whether that is the last that it hears. */
interface Step {
  readonly event?: AlertEvent;
  readonly isLast?: boolean;
}

/** Compares what each target has heard with what it should know. Asked again, it has nothing to add. */
export function announce(incident: Incident, scene: Scene, occasion: Occasion): Announcement {
  const audience = audienceOf(incident, scene);
  const listeners: Record<string, Listener> = {};
  const notices = new Map<string, Notice>();
  for (const [id, listener] of Object.entries(enrolled(incident, audience, occasion))) {
    const contact = scene.contacts.find((one) => one.id === id);
    const { event, isLast }: Step = contact
      ? stepOf(incident, listener, contact, audience, occasion)
      : { isLast: incident.ending !== undefined };
    if (event) notices.set(id, noticeOf(incident, event, listener.heard, scene.routeOf));
    if (!isLast) listeners[id] = event ? { ...listener, heard: statusOf(incident) } : listener;
  }
  return { incident: { ...incident, listeners, isUnheard: audience?.contacts.length === 0 }, notices };
}

function enrolled(incident: Incident, audience: Audience | undefined, occasion: Occasion) {
  const listeners = { ...incident.listeners };
  if (!audience) return listeners;
  const { contacts, waitsForDigest, reminded } = audience;
  for (const { id } of contacts) {
    const isPromoted = listeners[id]?.waitsForDigest && !waitsForDigest;
    if (!listeners[id] || isPromoted) listeners[id] = { heard: null, waitsForDigest };
  }
  if (occasion === 'digest')
    for (const { id } of reminded) listeners[id] ??= { heard: null, waitsForDigest: true };
  return listeners;
}

function stepOf(
  incident: Incident,
  { heard, waitsForDigest }: Listener,
  contact: Contact,
  audience: Audience | undefined,
  occasion: Occasion,
): Step {
  const status = statusOf(incident);
  const isItsTurn = waitsForDigest === (occasion === 'digest');
  const isWanted = audience?.contacts.some(({ id }) => id === contact.id);
  const hasEased = status === 'warn' && heard !== null && heard !== 'warn';

  if (keepsIncidents(contact)) {
    if (incident.ending) return { event: heard ? incident.ending.event : undefined, isLast: true };
    if (hasEased && !(isWanted && waitsForDigest)) return { event: 'eased', isLast: true };
    return audience && isItsTurn && heard !== status ? { event: heard ? 'changed' : 'opened' } : {};
  }
  if (!isItsTurn) {
    const isStandingIn = occasion === 'digest' && isWanted && audience?.waitsForDigest && heard === status;
    return isStandingIn ? { event: 'ongoing' } : {};
  }
  // A digest also tells of what came and went since the last one.
  if (incident.ending)
    return { event: heard || waitsForDigest ? incident.ending.event : undefined, isLast: true };
  if (hasEased) return { event: 'eased' };
  if (!audience) return {};
  if (heard !== status) return { event: heard ? 'changed' : 'opened' };
  return waitsForDigest ? { event: 'ongoing' } : {};
}

/** The target never heard of it after all. */
export function refused(incident: Incident, target: string, now: number): Incident {
  const { [target]: _, ...listeners } = incident.listeners;
  return { ...incident, listeners, refusals: { ...incident.refusals, [target]: now } };
}
