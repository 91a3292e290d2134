// Decides which targets get which alert about one incident.
import { LEVELS, type Level } from '../config/alerts.js';
import type { Tier } from '../config/routes.js';
import type { StoredResult } from '../store/result.js';
import { dependantsOf, type Incident, type Recipient, statusOf } from './incident.js';
import { type Alert, type AlertEvent, alertOf, type MessageKind } from './message.js';
import type { Routing } from './route.js';
import { hasIncidents, type StoredTarget } from './targets.js';

/** All that a decision needs beside its incident. */
export interface DecisionContext {
  readonly kind: MessageKind;
  /** The time up to which a route's delay is counted. */
  readonly at: number;
  readonly now: number;
  readonly targets: readonly StoredTarget[];
  routeOf(result: StoredResult): Routing;
  /** Whether a silence, or the error of another incident, stops the alerts of a result. */
  isSuppressed(result: StoredResult, incident: Incident): boolean;
}

/** The targets that should know of an incident as it stands. */
interface DueTargets {
  readonly targets: readonly StoredTarget[];
  readonly waitsForDigest: boolean;
  /** The targets of the digest list, whose digest has every open incident, whoever else was told. */
  readonly digestTargets: readonly StoredTarget[];
}

const LEVEL_OF: Record<Tier, Level> = { realtime: 'page', hourly: 'channel', daily: 'digest' };

/** How long a target that refused an alert is skipped for that incident. */
const REFUSAL_MS = 3_600_000;

/** Gives each recipient that is out of date an alert, by the id of its target, and notes that in the incident. */
export function updateRecipients(incident: Incident, context: DecisionContext) {
  const due = dueTargetsOf(incident, context);
  const recipients: Record<string, Recipient> = {};
  const alerts = new Map<string, Alert>();
  for (const [id, recipient] of Object.entries(recipientsOf(incident, due, context.kind))) {
    const target = context.targets.find((one) => one.id === id);
    const { event, isLast } = target
      ? nextEvent(incident, recipient, target, due, context.kind)
      : { event: undefined, isLast: incident.ending !== undefined };
    if (event) alerts.set(id, alertOf(incident, event, recipient.heard, context.routeOf));
    if (!isLast) recipients[id] = event ? { ...recipient, heard: statusOf(incident) } : recipient;
  }
  return { incident: { ...incident, listeners: recipients, isUnheard: due?.targets.length === 0 }, alerts };
}

/** A target that refused the first alert of an incident is no recipient of it. */
export function withRefusal(incident: Incident, target: string, now: number): Incident {
  const { [target]: _, ...recipients } = incident.listeners;
  return { ...incident, listeners: recipients, refusals: { ...incident.refusals, [target]: now } };
}

/** Undefined once the incident has ended, and while it is suppressed or delayed. */
function dueTargetsOf(incident: Incident, context: DecisionContext): DueTargets | undefined {
  if (incident.ending) return undefined;
  const lasted = Math.max(0, context.at - (incident.failingSince ?? incident.since)) / 1000;
  const routings = dependantsOf(incident)
    .filter((result) => !context.isSuppressed(result, incident))
    .map(context.routeOf)
    .filter(({ delay }) => lasted >= delay);
  const levelOf = ({ tier }: Routing) =>
    statusOf(incident) === 'warn' ? 'digest' : LEVEL_OF[tier ?? 'hourly'];
  const highest = LEVELS.findIndex((level) => routings.map(levelOf).includes(level));
  if (highest < 0) return undefined;

  // An owner is not paged for an outage that touches only its daily work.
  const matchesOwner = ({ owner, level }: StoredTarget) =>
    owner === undefined ||
    routings.some((routing) => routing.owner === owner && (level !== 'page' || levelOf(routing) === level));
  const available = context.targets.filter(
    (target) =>
      matchesOwner(target) && context.now - (incident.refusals[target.id] ?? -Infinity) >= REFUSAL_MS,
  );
  const targetsOf = (level: Level) => available.filter((target) => target.level === level);
  const takingDigests = (level: Level) => targetsOf(level).filter((target) => !hasIncidents(target));

  const level = LEVELS.slice(highest).find((lower) => targetsOf(lower).length > 0);
  return {
    // With no target in the digest list, the channel gets the digest. No alert moves up to the page list.
    targets: level ? targetsOf(level) : takingDigests('channel'),
    waitsForDigest: (level ?? 'digest') === 'digest',
    digestTargets: takingDigests('digest'),
  };
}

/** The recipients that an incident has, and those that are due to be added. */
function recipientsOf(incident: Incident, due: DueTargets | undefined, kind: MessageKind) {
  const recipients = { ...incident.listeners };
  if (!due) return recipients;
  const { targets, waitsForDigest, digestTargets } = due;
  for (const { id } of targets) {
    const isPromoted = recipients[id]?.waitsForDigest && !waitsForDigest;
    if (!recipients[id] || isPromoted) recipients[id] = { heard: null, waitsForDigest };
  }
  if (kind === 'digest')
    for (const { id } of digestTargets) recipients[id] ??= { heard: null, waitsForDigest: true };
  return recipients;
}

/** The event that a recipient is told now, if any, and whether it then stops being a recipient. */
function nextEvent(
  incident: Incident,
  { heard: told, waitsForDigest }: Recipient,
  target: StoredTarget,
  due: DueTargets | undefined,
  kind: MessageKind,
): { event?: AlertEvent; isLast?: boolean } {
  const status = statusOf(incident);
  const takesThisKind = waitsForDigest === (kind === 'digest');
  const isDue = due?.targets.some(({ id }) => id === target.id);
  const hasEased = status === 'warn' && told !== null && told !== 'warn';

  if (hasIncidents(target)) {
    if (incident.ending) return { event: told ? incident.ending.event : undefined, isLast: true };
    if (hasEased && !(isDue && waitsForDigest)) return { event: 'eased', isLast: true };
    return due && takesThisKind && told !== status ? { event: told ? 'changed' : 'opened' } : {};
  }
  if (!takesThisKind) {
    const isChannelsDigest = kind === 'digest' && isDue && due?.waitsForDigest && told === status;
    return isChannelsDigest ? { event: 'ongoing' } : {};
  }
  // A digest also has the incidents that opened and ended since the last one.
  if (incident.ending)
    return { event: told || waitsForDigest ? incident.ending.event : undefined, isLast: true };
  if (hasEased) return { event: 'eased' };
  if (!due) return {};
  if (told !== status) return { event: told ? 'changed' : 'opened' };
  return waitsForDigest ? { event: 'ongoing' } : {};
}
