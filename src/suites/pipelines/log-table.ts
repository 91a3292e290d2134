import { Run } from '../../connections/run.js';
import { Tables } from '../../connections/tables.js';
import { SECONDS_IN } from '../../core/duration.js';
import { divide, exact } from '../../core/exact.js';
import { type Micros, SECOND, toDate, toInstant, toLocal, UTC } from '../../core/time.js';
import type { Row } from '../../dialects/engine.js';
import { isBefore, isFrom, startOfFuture, storedTime } from '../../metrics/latest.js';
import { NUMBERS, TIMES } from '../../metrics/metric.js';
import { keep, neighbours, projected, ranked } from '../../metrics/passes.js';
import * as sql from '../../sql/build.js';
import { toCell } from '../../sql/cells.js';
import type { Rows } from '../../sql/probe.js';
import { addSeconds, asTime } from '../../sql/time.js';
import type { Expr } from '../../sql/tree.js';
import { NAIVE } from '../../sql/types.js';
import type { StoredHour } from '../../store/index.js';
import { startsOf } from '../../trend/window.js';
import type { RunOptions, Workspace } from '../sql/index.js';
import { columnNamed, missingTable, siteOf, tableNamed } from './names.js';

const EXPECTED =
  'A log has logged_at, pipeline_name and lag_minutes; where yours differs, read a view that renames or converts them.';

const HOUR = BigInt(SECONDS_IN.hour) * SECOND;

/** A log does not know its verdicts. */
type LoggedHour = Omit<StoredHour, 'failed'>;

const EMPTY_HOUR = { count: 0, missing: 0, avg: null, max: null, p95: null };

/** No lag is this long, and on every engine NaN and the infinities fall outside it. */
const MAX_MINUTES = 1e12;

const isFiniteLag = (lag: Expr) =>
  sql.and(
    sql.compare('gt', lag, sql.integer(-MAX_MINUTES)),
    sql.compare('lt', lag, sql.integer(MAX_MINUTES)),
  );

/** Hourly summaries of a team's own log of lags, computed where the log is. */
export function readLogTable(workspace: Workspace, text: string, days: number, { signal }: RunOptions) {
  return Run.during(workspace, signal, async (run) => {
    const tables = new Tables(run);
    const table = await tables.find(tableNamed({ text }), siteOf({ text }));
    if (!table) throw await missingTable(tables, { text }, EXPECTED);
    const { connection, zone } = table.place;
    const time = { column: columnNamed(table, 'logged_at', TIMES, EXPECTED), zone };
    const name = columnNamed(table, 'pipeline_name', undefined, EXPECTED);
    const lag = columnNamed(table, 'lag_minutes', NUMBERS, EXPECTED);

    const server = await run.server(workspace.named(connection));
    const now = server.now();
    const { shown, read } = startsOf(now, days, zone);
    const clock = hoursOf(time.column, zone, now);
    const logged: Rows = {
      connection,
      from: { kind: 'table', path: table.path },
      where: sql.and(isFrom(time, read), isBefore(time, startOfFuture(now))),
      groups: [name, clock.start],
    };
    const byHour = async ({ from, groups }: Rows, figures: readonly Expr[]) => {
      const { rows } = await server.select(sql.select([...groups, ...figures], { from, groupBy: groups }));
      return rows.map(([cell = null, start, ...cells]) => ({
        pipeline: String(toCell(cell, name.type) ?? '(no name)'),
        hour: toDate(clock.instantOf(storedTime(exact(start ?? 0)))).getTime(),
        cells,
      }));
    };
    const values = ranked(keep(logged, isFiniteLag(lag)), lag);
    const { below, above } = neighbours(values, 95, 100);
    const blanks = projected(
      keep(logged, sql.or(sql.isNull(lag), sql.not(isFiniteLag(lag)))),
      sql.integer(1),
    );
    const [summaries, gaps] = await Promise.all([
      byHour(values.rows, [sql.rowCount(), sql.sum(values.value), sql.max(values.value), below, above]),
      byHour(blanks.rows, [sql.rowCount()]),
    ]);

    const series = bySeries([
      ...summaries.map(({ cells, ...key }) => ({ ...key, ...summaryOf(cells) })),
      ...gaps.map(({ cells: [count], ...key }) => ({ ...key, missing: Number(count) })),
    ]);
    return { now: toDate(now), since: toDate(shown), series };
  });
}

/** Joins what is known of each hour, and puts each pipeline's hours in order. */
function bySeries(parts: readonly (Partial<LoggedHour> & { pipeline: string; hour: number })[]) {
  const series = new Map<string, Map<number, LoggedHour>>();
  for (const { pipeline, hour, ...figures } of parts) {
    const hours = series.get(pipeline) ?? new Map<number, LoggedHour>();
    series.set(pipeline, hours.set(hour, { hour, ...(hours.get(hour) ?? EMPTY_HOUR), ...figures }));
  }
  return [...series].map(([name, hours]) => ({
    name,
    hours: [...hours.values()].sort((one, other) => one.hour - other.hour),
  }));
}

/** Instants are cut in UTC, less the zone's odd minutes, so the two hours that share a name at a clock change stay apart. */
function hoursOf(column: Expr, zone: string, now: Micros): { start: Expr; instantOf(start: Micros): Micros } {
  const truncated = (local: Expr) => sql.call('truncate', NAIVE, [local], 'hour');
  if (column.type.kind !== 'zoned')
    return { start: truncated(asTime(column, 'naive', zone)), instantOf: (start) => toInstant(start, zone) };
  const odd = (toLocal(now, zone) - now) % HOUR;
  return {
    start: truncated(addSeconds(asTime(column, 'naive', UTC), sql.integer(odd / SECOND))),
    instantOf: (start) => start - odd,
  };
}

function summaryOf(figures: Row) {
  const figure = (index: number) => exact(figures[index] ?? Number.NaN);
  const [count, total, max, below, above] = [figure(0), figure(1), figure(2), figure(3), figure(4)];
  const weight = count.minus(1).times('0.95').mod(1);
  return {
    count: count.toNumber(),
    avg: divide(total, count).toNumber(),
    max: max.toNumber(),
    p95: below.plus(above.minus(below).times(weight)).toNumber(),
  };
}
