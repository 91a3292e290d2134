import type { Connection } from '../../../connections/connection.js';
import { homeOf } from '../../../connections/locate.js';
import type { Workspace } from '../../../connections/workspace.js';
import { SECONDS_IN } from '../../../core/duration.js';
import { parseSchedule, type Schedule } from '../../../core/schedule.js';
import type { Check } from '../../../script/check.js';
import { tableKey } from '../../../script/site.js';
import type { ScriptState } from '../../../script/state.js';
import { keyOf } from '../../../sql/walk.js';

/** Checks that are measured together: those of one connection and one schedule. */
export interface Batch {
  readonly connection: Connection;
  readonly schedule: Exclude<Schedule, { kind: 'suspended' }>;
  /** Each table that waits for its own changes has a batch to itself. */
  readonly table?: string;
  readonly checks: Check[];
}

const HOURLY = { kind: 'interval', seconds: SECONDS_IN.hour } as const;

/** Two tables that are written alike, under different USE statements or in different folders, differ in this. */
const nameOf = ({ target, site }: Check) => tableKey(target.name, site).filter(Boolean).join('.');

export function batchesOf(workspace: Workspace, checks: readonly Check[], state: ScriptState): Batch[] {
  const batches = new Map<string, Batch>();
  for (const check of checks) {
    const { target, site } = check;
    const written = state.scheduleOf(check);
    const schedule = written === undefined ? HOURLY : parseSchedule(written);
    if (schedule.kind === 'suspended') continue;
    const connection = homeOf(workspace, target.name, site);
    const table = schedule.kind === 'onChanges' ? nameOf(check) : undefined;
    const key = keyOf([connection.name, schedule, table]);
    const batch = batches.get(key) ?? { connection, schedule, table, checks: [] };
    batches.set(key, batch);
    batch.checks.push(check);
  }
  return [...batches.values()];
}
