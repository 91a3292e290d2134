import { type PlacedTable, rowsOf } from '../../binder/metric-input.js';
import type { PipelineSettings } from '../../config/pipelines.js';
import { latest, type Micros, SECOND } from '../../core/time.js';
import type { Asker } from '../../measure/prober.js';
import { instantOf, isBefore, isFrom, latestOf, startOfFuture } from '../../metrics/latest.js';
import { TIMES } from '../../metrics/metric.js';
import { keep } from '../../metrics/passes.js';
import { or, rowCount } from '../../sql/build.js';
import type { Probe } from '../../sql/probe.js';
import { columnNamed } from './names.js';

/** What a pipeline's own table shows. A time is null when no row has one that is not in the future. */
export interface DataTimes {
  readonly event: Micros | null;
  /** Absent without an ingest column. */
  readonly ingest?: Micros | null;
  readonly future?: { readonly rows: number; readonly latest: Micros };
  readonly now: Micros;
}

type Column = ReturnType<typeof columnsOf>[number];

function columnsOf(table: PlacedTable, { eventTime, ingestTime, watermark }: PipelineSettings, now: Micros) {
  const { zone } = table.place;
  const whole = rowsOf(table);
  const named = Object.entries({ event_time: eventTime, ingest_time: ingestTime });
  return named.flatMap(([key, name]) => {
    if (!name) return [];
    const column = columnNamed(table, name.text, TIMES, `It is named under ${key} in dmf.yml.`);
    const start = key === 'event_time' && watermark ? now - BigInt(watermark.toFixed(0)) * SECOND : undefined;
    return {
      column,
      zone,
      whole,
      rows: start === undefined ? whole : keep(whole, isFrom({ column, zone }, start)),
    };
  });
}

/** Binds now and measures when called, so that the probes of all pipelines can be planned together. */
export function bindDataTimes(table: PlacedTable, settings: PipelineSettings, boundAt: Micros) {
  const columns = columnsOf(table, settings, boundAt);
  return async (prober: Asker): Promise<DataTimes> => {
    const ask = async (probe: Probe) => {
      const { values, now } = await prober.ask(probe);
      return { value: [...values.values()][0] ?? null, now };
    };
    const newest = async (side: Column) => {
      const { value, now } = await ask(latestOf(side));
      return { side, now, time: value && instantOf(value, side) };
    };

    const first = await Promise.all(columns.map(newest));
    const now = latest(first.map((found) => found.now));
    const future = startOfFuture(now);
    const ahead = first.filter(({ time }) => time !== null && time >= future);
    const [any] = ahead;
    // Only a table with rows in the future pays for a second look.
    const [counted, ...past] = await Promise.all([
      any &&
        ask({
          rows: keep(any.side.whole, or(...ahead.map(({ side }) => isFrom(side, future)))),
          aggregate: rowCount(),
        }),
      ...first.map((found) =>
        ahead.includes(found)
          ? newest({ ...found.side, rows: keep(found.side.rows, isBefore(found.side, future)) })
          : found,
      ),
    ]);
    return {
      event: past[0]?.time ?? null,
      ingest: past[1]?.time,
      future: counted && { rows: Number(counted.value), latest: latest(ahead.map(({ time }) => time ?? 0n)) },
      now,
    };
  };
}
