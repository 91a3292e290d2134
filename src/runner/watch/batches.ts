import { SECONDS_IN } from '../../core/duration.js';
import { parseSchedule, type Schedule } from '../../core/schedule.js';
import { keyOf } from '../../sql/walk.js';
import { type Check, EVERY_TABLE } from '../script/check.js';
import { tableKey, tableLabel } from '../script/site.js';
import type { Connection } from '../servers/connection.js';
import { homeOf } from '../servers/locate.js';
import type { Workspace } from '../servers/workspace.js';

/** Checks that are measured together: those of one connection and one schedule. */
export interface Batch {
  readonly connection: Connection;
  readonly schedule: Exclude<Schedule, { kind: 'suspended' }>;
  /** Each table that waits for its own changes has a batch to itself. */
  readonly table?: string;
  readonly checks: Check[];
}

type Schedules = ReadonlyMap<string, string | undefined>;

const HOURLY = { kind: 'interval', seconds: SECONDS_IN.hour } as const;

/** Its table's, else its schema's. */
function scheduleOf({ target, site }: Check, schedules: Schedules): Schedule {
  const key = tableKey(target.name, site);
  const written = schedules.get(keyOf(key)) ?? schedules.get(keyOf(key.with(-1, EVERY_TABLE)));
  return written === undefined ? HOURLY : parseSchedule(written);
}

export function batchesOf(workspace: Workspace, checks: readonly Check[], schedules: Schedules): Batch[] {
  const batches = new Map<string, Batch>();
  for (const check of checks) {
    const { target, site } = check;
    const schedule = scheduleOf(check, schedules);
    if (schedule.kind === 'suspended') continue;
    const connection = homeOf(workspace, target.name, site);
    const table = schedule.kind === 'onChanges' ? tableLabel(target.name) : undefined;
    const key = keyOf([connection.name, schedule, table && tableKey(target.name, site)]);
    const batch = batches.get(key) ?? { connection, schedule, table, checks: [] };
    batches.set(key, batch);
    batch.checks.push(check);
  }
  return [...batches.values()];
}
