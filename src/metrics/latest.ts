import { fault } from '../core/diagnostic.js';
import { formatDuration, SECONDS_IN } from '../core/duration.js';
import { type Exact, exact } from '../core/exact.js';
import { floorTo, formatInstant, type Micros, SECOND, toInstant } from '../core/time.js';
import { and, compare, max, number, or, time } from '../sql/build.js';
import { toMicros } from '../sql/cells.js';
import type { Probe } from '../sql/probe.js';
import { asTime } from '../sql/time.js';
import type { Expr } from '../sql/tree.js';
import { isNumber, ZONED } from '../sql/types.js';
import type { Side } from './metric.js';
import { keep } from './passes.js';

/** A time column, and the zone of its naive timestamps. */
type TimeColumn = Pick<Side, 'column' | 'zone'>;

export const latestOf = ({ rows, column }: Pick<Side, 'rows' | 'column'>): Probe => ({
  rows,
  aggregate: max(column),
});

/** The time that a probe found, as it is stored. */
export function storedTime(value: Exact): Micros {
  const micros = toMicros(value);
  if (micros !== undefined) return micros;
  throw fault(
    'type',
    `The latest value is ${value.isFinite() ? value : String(value).toLowerCase()}, which is no point in time`,
  );
}

/** The units of an epoch, from seconds to nanoseconds: the microseconds in each, and the largest number read in it. */
const EPOCH_UNITS = [
  { micros: 1e6, end: 1e11 },
  { micros: 1e3, end: 1e14 },
  { micros: 1, end: 1e17 },
  { micros: 1e-3, end: Number.POSITIVE_INFINITY },
];

/** Converts a column's value to an instant. A number is an epoch, in the unit that puts it between 1973 and 5138. */
export function instantOf(value: Exact, { column, zone }: TimeColumn): Micros {
  const unit = isNumber(column.type) ? EPOCH_UNITS.find(({ end }) => value.lt(end)) : undefined;
  const stored = storedTime(value.times(unit?.micros ?? 1));
  return unit || column.type.kind === 'zoned' ? stored : toInstant(stored, zone);
}

/** Converts an instant to the column's type, so that an index on the column can be used. */
const boundOf = ({ column, zone }: TimeColumn, instant: Micros) =>
  asTime(time(instant, ZONED), column.type.kind === 'zoned' ? 'zoned' : 'naive', zone);

export const isFrom = (times: TimeColumn, instant: Micros): Expr =>
  compare('ge', times.column, boundOf(times, instant));

/** The condition that a time or epoch column is before an instant. */
export function isBefore(times: TimeColumn, instant: Micros): Expr {
  const { column } = times;
  const below = (bound: Expr) => compare('lt', column, bound);
  if (!isNumber(column.type)) return below(boundOf(times, instant));
  return or(
    ...EPOCH_UNITS.map(({ micros }, index) => {
      const start = EPOCH_UNITS[index - 1]?.end;
      return and(
        start ? compare('ge', column, number(exact(start))) : undefined,
        below(number(exact(instant).div(micros))),
      );
    }),
  );
}

/** How many seconds in the future a time may be, since clocks differ a little. More is an error in the data. */
export const MAX_FUTURE_SECONDS = 60;

/** The first instant that counts as the future, when compared in whole seconds. */
export const startOfFuture = (now: Micros): Micros =>
  floorTo(now, SECOND) + BigInt(MAX_FUTURE_SECONDS + 1) * SECOND;

/** The latest time that is not in the future. */
export const latestPastOf = (side: Side, now: Micros): Probe =>
  latestOf({ ...side, rows: keep(side.rows, isBefore(side, startOfFuture(now))) });

const WIDEST_OFFSET = 14 * SECONDS_IN.hour;

/** The warning for a latest time that is in the future, if it is. */
export function futureWarning(latest: Micros, now: Micros, { column, zone }: TimeColumn): string | undefined {
  const lead = secondsBetween(now, latest).toNumber();
  if (lead <= MAX_FUTURE_SECONDS) return undefined;
  const warning = `the latest value, ${formatInstant(latest)}, is ${formatDuration(lead)} in the future`;
  if (lead > WIDEST_OFFSET) return warning;
  return column.type.kind !== 'naive' && column.type.kind !== 'date'
    ? `${warning}, which fits a time zone mistake: local times may have been stored as UTC`
    : `${warning}, which fits a time zone mistake: it was read in ${zone}, so set --timezone or the connection's timezone`;
}

/** Each time is floored to its second first, so that engines which keep fewer digits agree. */
export function secondsBetween(from: Micros, to: Micros): Exact {
  return exact((floorTo(to, SECOND) - floorTo(from, SECOND)) / SECOND);
}
