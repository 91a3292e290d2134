import type { Context } from '../core/diagnostic.js';
import type { Exact } from '../core/exact.js';
import type { ConfigEntry } from './entry.js';
import { BOOLEAN, DURATION, INTERVAL, RATIO, TEXT } from './values.js';

/** A name from the config, and where it was written. */
export interface Placed {
  readonly text: string;
  readonly place?: Context;
}

export interface PipelineSettings {
  readonly table?: Placed;
  readonly eventTime?: Placed;
  readonly ingestTime?: Placed;
  /** `watermark` and `sla` are in seconds. */
  readonly watermark?: Exact;
  readonly sla?: Exact;
  readonly owner?: string;
  readonly allowsEmptyLoad?: boolean;
  readonly place: Context;
}

export interface PipelinesSettings {
  /** Whether dmf.yml has the section at all. */
  readonly isConfigured: boolean;
  /** Seconds between the runs of `dmf serve`. */
  readonly every?: number;
  readonly table?: Placed;
  /** The table's column names, by their default names. Null marks a column that the table lacks. */
  readonly columns: ReadonlyMap<string, Placed | null>;
  readonly criticalRatio?: Exact;
  /** The longest SLA that is real time, and the shortest that is daily, in seconds. */
  readonly tiers: { readonly realtime?: Exact; readonly daily?: Exact };
  readonly data: ReadonlyMap<string, PipelineSettings>;
}

const placed = (entry: ConfigEntry): Placed => ({ text: entry.as(TEXT), place: entry.place });

function nameAt(parent: ConfigEntry | undefined, key: string): Placed | undefined {
  const entry = parent?.get(key);
  return entry && placed(entry);
}

export function pipelinesOf(section?: ConfigEntry): PipelinesSettings {
  const tiers = section?.get('tiers');
  return {
    isConfigured: section !== undefined,
    every: section?.get('every')?.as(INTERVAL),
    table: nameAt(section, 'table'),
    columns: new Map(
      section?.get('columns')?.children.map(([name, entry]) => [name, entry.isNull ? null : placed(entry)]),
    ),
    criticalRatio: section?.get('critical_ratio')?.as(RATIO),
    tiers: { realtime: tiers?.get('realtime')?.as(DURATION), daily: tiers?.get('daily')?.as(DURATION) },
    data: new Map(section?.get('data')?.children.map(([name, entry]) => [name, pipelineOf(entry)])),
  };
}

/** Maps each key to the key that it requires. */
const NEEDS = { table: 'event_time', event_time: 'table', ingest_time: 'table', watermark: 'ingest_time' };

function pipelineOf(entry: ConfigEntry): PipelineSettings {
  for (const [key, needed] of Object.entries(NEEDS)) {
    const given = entry.get(key);
    if (given && !entry.get(needed)) throw given.fault(`needs ${needed} beside it`);
  }
  return {
    table: nameAt(entry, 'table'),
    eventTime: nameAt(entry, 'event_time'),
    ingestTime: nameAt(entry, 'ingest_time'),
    watermark: entry.get('watermark')?.as(DURATION),
    sla: entry.get('sla')?.as(DURATION),
    owner: entry.get('owner')?.as(TEXT),
    allowsEmptyLoad: entry.get('allow_empty_load')?.as(BOOLEAN),
    place: entry.place,
  };
}
