import { createHash } from 'node:crypto';
import { pipelinesOf } from '../../config/pipelines.js';
import { Tables } from '../../connections/tables.js';
import { SECONDS_IN } from '../../core/duration.js';
import { exact } from '../../core/exact.js';
import type { Suite } from '../../measure/suite.js';
import type { PipelineResult } from '../../suites/pipelines/pipeline.js';
import { taskOf } from '../../suites/pipelines/tasks.js';

/** Lags are in minutes, as is `sla`. */
interface Example {
  readonly name: string;
  readonly owner: string;
  readonly sla: number;
  readonly usualLag: number;
  /** What is added to its lags, so many days before the demo began. */
  delay?(daysAgo: number): { wallClock: number; data: number };
}

const MINUTES_A_DAY = SECONDS_IN.day / SECONDS_IN.minute;

const both = (minutes: number) => ({ wallClock: minutes, data: minutes });

const drift = (daysAgo: number) => both(Math.max(0, 5 - daysAgo) * 9.5);
const step = (daysAgo: number) => both(daysAgo < 2.5 ? 45 : 0);
const stuckLoader = (daysAgo: number) => ({ wallClock: Math.max(0, 22 - daysAgo * MINUTES_A_DAY), data: 0 });

const PIPELINES: readonly Example[] = [
  { name: 'payments_stream', owner: 'payments', sla: 5, usualLag: 1.5, delay: stuckLoader },
  { name: 'fraud_signals', owner: 'risk', sla: 2, usualLag: 0.6 },
  { name: 'clickstream', owner: 'growth', sla: 5, usualLag: 2 },
  { name: 'orders_load', owner: 'commerce', sla: 60, usualLag: 24, delay: drift },
  { name: 'inventory_sync', owner: 'supply', sla: 120, usualLag: 35, delay: step },
  { name: 'support_tickets', owner: 'support', sla: 60, usualLag: 18 },
  { name: 'finance_ledger', owner: 'finance', sla: 1440, usualLag: 520 },
  { name: 'marketing_spend', owner: 'growth', sla: 1440, usualLag: 690 },
];

/** From 0.9 to 1.1, and the same for the same words. */
function noise(...words: readonly unknown[]): number {
  return 0.9 + (0.2 * createHash('sha256').update(words.join()).digest().readUInt16BE()) / 0xffff;
}

/** Made-up timestamps, graded as real ones are. Times are milliseconds since 1970. */
export function pipelinesAt(time: number, began: number): Suite<PipelineResult> {
  const now = BigInt(time) * 1000n;
  const ago = (minutes: number) => now - BigInt(Math.round(minutes * SECONDS_IN.minute)) * 1_000_000n;
  const listed = PIPELINES.map(({ name, owner, sla, usualLag, delay }) => {
    const added = delay?.((began - time) / 1000 / SECONDS_IN.day) ?? both(0);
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
    return { name, key: name, record, data };
  });
  return {
    async load(run) {
      const tasks = listed.map((each) =>
        taskOf({ ...each, connection: run.workspace.current }, pipelinesOf()),
      );
      return { tables: new Tables(run), tasks };
    },
  };
}
