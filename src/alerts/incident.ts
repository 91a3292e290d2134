import { hidePasswords } from '../config/passwords.js';
import type { Status } from '../core/report.js';
import type { State } from '../store/index.js';
import { type Observation, parentsOf } from '../store/observation.js';

/** Someone who has heard of an incident, or is to. */
export interface Listener {
  /** The status that it was last told. */
  readonly heard: Status | null;
  readonly waitsForDigest: boolean;
}

export interface Ending {
  readonly event: 'recovered' | 'retired';
  /** The result that ended it. */
  readonly result?: Observation;
}

/** The trouble of one series, or of one database that is down. Times are milliseconds since 1970. */
export interface Incident {
  readonly key: string;
  /** The database, where that is what is down. */
  readonly unreachable?: string;
  /** The latest results that it stands for. */
  readonly results: readonly [Observation, ...Observation[]];
  readonly since: number;
  /** Since when it has been more than a warning. */
  readonly failingSince?: number;
  /** The time of the latest run that bore on it. */
  readonly at: number;
  /** When that run came in, by our own clock. */
  readonly seenAt: number;
  readonly ending?: Ending;
  /** By the id of a target. */
  readonly listeners: Readonly<Record<string, Listener>>;
  /** When each target last refused a message about it. */
  readonly refusals: Readonly<Record<string, number>>;
  /** It is due to be told, and no target takes it. */
  readonly isUnheard?: boolean;
}

export const statusOf = ({ results }: Incident): Status => results[0].status;

export const nameOf = ({ unreachable, results }: Incident): string => unreachable ?? results[0].name;

/** What the key of an incident starts with in the store. */
export const INCIDENT = 'incident:';

export const incidentsIn = ({ alerts }: State): Incident[] =>
  [...alerts].flatMap(([key, value]) => (key.startsWith(INCIDENT) ? (value as Incident) : []));

/** What it is routed by. An error that stands for other results has no tier or owner but theirs. */
export function dependantsOf({ results }: Incident): Observation[] {
  const parents = new Set(results.flatMap(parentsOf));
  return results.filter(({ series }) => !parents.has(series));
}

/** Only what routing and messages need, and no password. */
export function abridged(result: Observation): Observation {
  const {
    series,
    kind,
    name,
    database,
    unit,
    status,
    value,
    exactValue,
    ratio,
    thresholds,
    message,
    details,
  } = result;
  const { table, check, measuredTable, verdict, place, parents, unreachable } = result.background ?? {};
  return {
    ...{ series, kind, name, database, unit, status, value, exactValue, ratio, thresholds },
    message: message && hidePasswords(message),
    details: { tier: details.tier ?? null, owner: details.owner ?? null },
    background: { table, check, measuredTable, verdict, place, parents, unreachable },
  };
}
