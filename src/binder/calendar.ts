import { fault } from '../core/diagnostic.js';
import { SECONDS_IN } from '../core/duration.js';
import { exact } from '../core/exact.js';
import { type TimeUnit, timeUnit, UNIT_SECONDS } from '../parser/index.js';
import { add, multiply, quotient, subtract } from '../sql/arithmetic.js';
import { asFloat, call, cast, integer, number } from '../sql/build.js';
import type { DatePart } from '../sql/primitives.js';
import { addSeconds, asTime, epochMicros } from '../sql/time.js';
import type { Expr } from '../sql/tree.js';
import { INTEGER, INTERVAL, NAIVE } from '../sql/types.js';

// Date arithmetic by Snowflake's rules, composed from a few primitives.

const MONTHS: Partial<Record<TimeUnit, number>> = { year: 12, quarter: 3, month: 1 };

const isDayOrLonger = (unit: TimeUnit) => (UNIT_SECONDS[unit] ?? Number.POSITIVE_INFINITY) >= SECONDS_IN.day;

export function unitOf(word: string): TimeUnit {
  const unit = timeUnit(word);
  if (unit) return unit;
  throw fault('unsupported', `${word} is not a supported unit of time`, {
    hint: 'Use year, quarter, month, week, day, hour, minute or second.',
  });
}

export function secondsIn(amount: Expr, unit: TimeUnit): Expr {
  const seconds = UNIT_SECONDS[unit];
  if (seconds) return multiply(amount, number(exact(seconds)));
  throw fault('type', `A ${unit} has no fixed length, so it can only be added to a date or a timestamp`);
}

/** Changes the wall-clock time, so that a day later is the same hour even across a clock change. */
function onWallClock(time: Expr, zone: string, change: (local: Expr) => Expr): Expr {
  return asTime(change(asTime(time, 'naive', zone)), time.type.kind, zone);
}

export function dateAdd(unit: TimeUnit, amount: Expr, time: Expr, zone: string): Expr {
  const months = MONTHS[unit];
  if (months)
    return onWallClock(time, zone, (local) =>
      call('addMonths', NAIVE, [local, multiply(amount, integer(months))]),
    );
  const seconds = secondsIn(amount, unit);
  if (isDayOrLonger(unit)) return onWallClock(time, zone, (local) => addSeconds(local, seconds));
  return addSeconds(time.type.kind === 'date' ? asTime(time, 'naive', zone) : time, seconds);
}

export function dateTrunc(unit: TimeUnit, time: Expr, zone: string): Expr {
  if (unit === 'millisecond' || unit === 'microsecond')
    throw fault('unsupported', `Truncating to a ${unit} is not supported`);
  const truncated = (local: Expr) => call('truncate', NAIVE, [local], unit);
  if (time.type.kind !== 'zoned' || isDayOrLonger(unit)) return onWallClock(time, zone, truncated);
  // Subtracting the remainder keeps apart the two hours that have one local time when clocks go back.
  const local = asTime(time, 'naive', zone);
  return addSeconds(time, elapsed(local, truncated(local)));
}

export function elapsed(from: Expr, to: Expr): Expr {
  return { ...quotient(subtract(epochMicros(to), epochMicros(from)), integer(1_000_000)), type: INTERVAL };
}

/** DATEDIFF counts the unit boundaries crossed, not the time that passed. */
export function dateDiff(unit: TimeUnit, from: Expr, to: Expr, zone: string): Expr {
  const months = MONTHS[unit];
  const ordinal = (time: Expr) => {
    const start = dateTrunc(unit, isDayOrLonger(unit) ? asTime(time, 'naive', zone) : time, zone);
    if (!months) return epochMicros(start);
    return add(multiply(datePart('year', start, zone), integer(12)), datePart('month', start, zone));
  };
  const size = months ?? (UNIT_SECONDS[unit] ?? 1) * 1e6;
  return cast(quotient(subtract(ordinal(to), ordinal(from)), integer(size)), INTEGER);
}

function datePart(part: DatePart, time: Expr, zone: string): Expr {
  return call('datePart', INTEGER, [asTime(time, 'naive', zone)], part);
}

const ISO_WEEKDAY = ['dayofweekiso', 'dow_iso', 'dw_iso', 'weekday_iso', 'isodow'];
const WEEKDAY = ['dayofweek', 'dow', 'dw', 'weekday'];

/** DATE_PART and EXTRACT. */
export function extract(word: string, time: Expr, zone: string): Expr {
  const name = word.toLowerCase();
  if (/^epoch(_seconds?)?$/.test(name)) {
    if (time.type.kind === 'interval') return asFloat(time);
    return call('floor', INTEGER, [multiply(cast(epochMicros(time), INTEGER), number(exact('0.000001')))]);
  }
  if (time.type.kind === 'interval') throw fault('unsupported', 'Only EPOCH can be taken from an interval');
  if (ISO_WEEKDAY.includes(name)) return datePart('weekday', time, zone);
  if (WEEKDAY.includes(name)) return call('modulo', INTEGER, [datePart('weekday', time, zone), integer(7)]);
  const unit = unitOf(word);
  if (unit === 'week' || unit === 'millisecond' || unit === 'microsecond')
    throw fault('unsupported', `Taking the ${unit} of a time is not supported`);
  return datePart(unit, time, zone);
}
