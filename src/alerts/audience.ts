import { LEVELS, type Level } from '../config/alerts.js';
import type { Tier } from '../config/routes.js';
import type { Observation } from '../store/observation.js';
import { dependantsOf, type Incident, statusOf } from './incident.js';
import type { Routing } from './route.js';
import type { Contact } from './targets.js';

/** All that a decision rests on, beside its incident. */
export interface Scene {
  /** What a `for` is counted up to. */
  readonly at: number;
  readonly now: number;
  readonly contacts: readonly Contact[];
  routeOf(result: Observation): Routing;
  isWithheld(result: Observation, incident: Incident): boolean;
}

export interface Audience {
  readonly contacts: readonly Contact[];
  readonly waitsForDigest: boolean;
  /** The digests, which remind of all that is open, whoever else was told. */
  readonly reminded: readonly Contact[];
}

const LEVEL_OF: Record<Tier, Level> = { realtime: 'page', hourly: 'channel', daily: 'digest' };

/** How long a target that refused an alert is passed over for it. */
const REFUSAL_MS = 3_600_000;

/** PagerDuty holds an incident open until it is resolved, where the others only take messages. */
export const keepsIncidents = ({ service }: Contact) => service === 'pagerduty';

/** Who should know of an incident as it stands. Undefined once it has ended, and while it is held back. */
export function audienceOf(incident: Incident, scene: Scene): Audience | undefined {
  if (incident.ending) return undefined;
  const lasted = Math.max(0, scene.at - (incident.failingSince ?? incident.since)) / 1000;
  const due = dependantsOf(incident)
    .filter((result) => !scene.isWithheld(result, incident))
    .map(scene.routeOf)
    .filter(({ patience }) => lasted >= patience);
  const levelOf = ({ tier }: Routing) =>
    statusOf(incident) === 'warn' ? 'digest' : LEVEL_OF[tier ?? 'hourly'];
  const highest = LEVELS.find((level) => due.some((routing) => levelOf(routing) === level));
  if (!highest) return undefined;

  const rank = LEVELS.indexOf(highest);
  const willing = scene.contacts.filter(
    ({ id }) => scene.now - (incident.refusals[id] ?? -Infinity) >= REFUSAL_MS,
  );
  // Nobody is paged for an outage that touches only their daily work.
  const serves = ({ owner, level }: Contact) =>
    owner === undefined ||
    due.some((routing) => routing.owner === owner && (level !== 'page' || levelOf(routing) === level));
  const on = (level: Level) => willing.filter((contact) => contact.level === level && serves(contact));

  const level = LEVELS.slice(rank).find((lower) => on(lower).length > 0);
  // With no digest of its own, the channel gets one. Nothing rises to a page.
  const contacts = level ? on(level) : on('channel').filter((contact) => !keepsIncidents(contact));
  const reminded = on('digest').filter((contact) => !keepsIncidents(contact));
  return { contacts, waitsForDigest: (level ?? 'digest') === 'digest', reminded };
}
