import { createHash } from 'node:crypto';
import { pipelinesOf } from '../../config/pipelines.js';
import { SECONDS_IN } from '../../core/duration.js';
import { exact } from '../../core/exact.js';
import type { Observation } from '../../store/observation.js';
import { grade } from '../../suites/pipelines/grade.js';
import { asObservation } from '../../suites/pipelines/results.js';

/** Lags are in minutes, as is `sla`. A story is told by how many days ago it was when the demo began. */
interface Character {
  readonly name: string;
  readonly owner: string;
  readonly sla: number;
  readonly usualLag: number;
  /** What is added to its lags. */
  story?(daysAgo: number): { wallClock: number; data: number };
}

const MINUTES_A_DAY = SECONDS_IN.day / SECONDS_IN.minute;

const both = (minutes: number) => ({ wallClock: minutes, data: minutes });

const drift = (daysAgo: number) => both(Math.max(0, 5 - daysAgo) * 9.5);
const step = (daysAgo: number) => both(daysAgo < 2.5 ? 45 : 0);
const stuckLoader = (daysAgo: number) => ({ wallClock: Math.max(0, 22 - daysAgo * MINUTES_A_DAY), data: 0 });

const CAST: readonly Character[] = [
  { name: 'payments_stream', owner: 'payments', sla: 5, usualLag: 1.5, story: stuckLoader },
  { name: 'fraud_signals', owner: 'risk', sla: 2, usualLag: 0.6 },
  { name: 'clickstream', owner: 'growth', sla: 5, usualLag: 2 },
  { name: 'orders_load', owner: 'commerce', sla: 60, usualLag: 24, story: drift },
  { name: 'inventory_sync', owner: 'supply', sla: 120, usualLag: 35, story: step },
  { name: 'support_tickets', owner: 'support', sla: 60, usualLag: 18 },
  { name: 'finance_ledger', owner: 'finance', sla: 1440, usualLag: 520 },
  { name: 'marketing_spend', owner: 'growth', sla: 1440, usualLag: 690 },
];

/** From 0.9 to 1.1, and the same for the same words. */
function noise(...words: readonly unknown[]): number {
  return 0.9 + (0.2 * createHash('sha256').update(words.join()).digest().readUInt16BE()) / 0xffff;
}

/** Made-up timestamps, graded as real ones are. Times are milliseconds since 1970. */
export function pipelinesAt(time: number, began: number): Observation[] {
  const now = BigInt(time) * 1000n;
  const ago = (minutes: number) => now - BigInt(Math.round(minutes * SECONDS_IN.minute)) * 1_000_000n;
  return CAST.map(({ name, owner, sla, usualLag, story }) => {
    const added = story?.((began - time) / 1000 / SECONDS_IN.day) ?? both(0);
    const usual = usualLag * noise(name, time - began);
    const lastSuccess = ago(usual + added.wallClock);
    const ingest = ago(usual * 1.05 + added.data);
    const record = {
      name,
      owner,
      now,
      lastSuccess,
      lastRun: lastSuccess,
      status: 'success',
      rowsProcessed: 1000,
      sla: exact(sla * SECONDS_IN.minute),
    };
    const data = { now, ingest, event: ago(usual * 1.2 + added.data) };
    return asObservation(
      grade(
        { id: `demo-${name}`, name, connection: 'demo', database: 'generated', record, data },
        pipelinesOf(),
      ),
    );
  });
}
