import { type PlacedTable, rowsOf } from '../../binder/metric-input.js';
import type { PipelineSettings } from '../../config/pipelines.js';
import { latest, type Micros, SECOND } from '../../core/time.js';
import { instantOf, isBefore, isFrom, latestOf, startOfFuture } from '../../metrics/latest.js';
import { probe } from '../../metrics/measurement.js';
import { type Measurement, type ProbeValues, type Reading, TIMES } from '../../metrics/metric.js';
import { keep } from '../../metrics/passes.js';
import { or, rowCount } from '../../sql/build.js';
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
      key,
      column,
      zone,
      whole,
      rows: start === undefined ? whole : keep(whole, isFrom({ column, zone }, start)),
    };
  });
}

/** Only a table with rows in the future pays for a second round. */
export function measureDataTimes(
  table: PlacedTable,
  settings: PipelineSettings,
  boundAt: Micros,
  read: (data: DataTimes) => Reading,
): Measurement {
  const columns = columnsOf(table, settings, boundAt);
  const newest = (sides: readonly Column[]) =>
    Object.fromEntries(sides.map((side) => [side.key, latestOf(side)]));
  const timeOf = (values: ProbeValues, side: Column) => {
    const value = values[side.key];
    return value ? instantOf(value, side) : null;
  };
  return probe(newest(columns), (first, now) => {
    const start = startOfFuture(now);
    const ahead = columns.filter((side) => (timeOf(first, side) ?? 0n) >= start);
    const finish = (values: ProbeValues, future?: DataTimes['future']) => {
      const [event = null, ingest] = columns.map((side) => timeOf(values, side));
      return read({ event, ingest, future, now });
    };
    if (!ahead[0]) return finish(first);
    const count = {
      rows: keep(ahead[0].whole, or(...ahead.map((side) => isFrom(side, start)))),
      aggregate: rowCount(),
    };
    const past = ahead.map((side) => ({ ...side, rows: keep(side.rows, isBefore(side, start)) }));
    return probe({ ...newest(past), count }, (second) =>
      finish(
        { ...first, ...second },
        { rows: Number(second.count), latest: latest(ahead.map((side) => timeOf(first, side) ?? 0n)) },
      ),
    );
  });
}
