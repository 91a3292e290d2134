import type { ConfigEntry } from './entry.js';
import { DURATION, type Kind, TEXT } from './values.js';

export const TIERS = ['realtime', 'hourly', 'daily'] as const;

export type Tier = (typeof TIERS)[number];

export interface Route {
  readonly match: string;
  readonly tier?: Tier;
  readonly owner?: string;
  /** How long a problem must last before an alert is sent, in seconds. */
  readonly delay?: number;
}

const TIER: Kind<Tier> = {
  wanted: 'realtime, hourly or daily',
  read: (text) => TIERS.find((tier) => tier === text),
};

export function routesOf(list?: ConfigEntry): Route[] {
  return (list?.children ?? []).map(([, entry]) => ({
    match: (entry.get('match') ?? entry).as(TEXT),
    tier: entry.get('tier')?.as(TIER),
    owner: entry.get('owner')?.as(TEXT),
    delay: entry.get('for')?.as(DURATION).toNumber(),
  }));
}
