import { DmfError } from '../core/diagnostic.js';
import { exact } from '../core/exact.js';
import * as sql from '../sql/build.js';
import { anyCase, dates, FRACTION, fits, matches, monthNumbers, numeralValue, trimmed } from '../sql/text.js';
import type { Expr } from '../sql/tree.js';
import { isNumber, isTime, plain, type SqlType } from '../sql/types.js';
import { convert, FALSE_TEXTS, TRUE_TEXTS } from './convert.js';

// Some engines have no cast that cannot fail, and the others' are lax each in its own way. So the text is tested first.

const MAX_DIGITS = 38;

const HOUR = '([01][0-9]|2[0-3])';
const OFFSET = `( ?(Z|UTC|[-+]${HOUR}(:?[0-5][0-9])?))?`;
const DATE = dates(monthNumbers('0'), '0', (year, month, day) => `${year}-${month}-${day}`);
const ISO_TIME = `${DATE}([ T]${HOUR}:[0-5][0-9](:[0-5][0-9]${FRACTION})?${OFFSET})?`;

function tryTime(text: Expr, type: SqlType, zone: string): Expr {
  const isTimeText = sql.and(matches(text, ISO_TIME), sql.not(matches(text, '0000.*')));
  return sql.onlyIf(isTimeText, convert(text, type, zone));
}

function tryBoolean(text: Expr, type: SqlType): Expr {
  const isOneOf = (words: readonly string[]) => fits(text, anyCase(words.join('|').toUpperCase()));
  return sql.choose(type, [
    [isOneOf(TRUE_TEXTS), sql.boolean(true)],
    [isOneOf(FALSE_TEXTS), sql.boolean(false)],
  ]);
}

function tryExact(text: Expr, type: SqlType): Expr {
  const { precision = MAX_DIGITS, scale = 0 } = type;
  const sizeOf = (value: Expr) => sql.call('abs', value.type, [value]);
  const size = sizeOf(numeralValue(text));
  const limit = sql.number(exact(`1e${precision - scale}`));
  const value = sql.cast(trimmed(text), type);
  if (precision === MAX_DIGITS) return sql.onlyIf(sql.compare('lt', size, sql.asFloat(limit)), value);
  // A float cannot tell what rounds up to the limit. An exact type with one more digit can.
  const rounded = sql.cast(trimmed(text), { ...type, precision: precision + 1 });
  return sql.onlyIf(
    sql.compare('le', size, sql.asFloat(limit)),
    sql.onlyIf(sql.compare('lt', sizeOf(rounded), limit), value),
  );
}

/** TRY_CAST: NULL for a text that is no value of the type. */
export function tryConvert(expr: Expr, type: SqlType, zone: string): Expr {
  if (expr.type.kind !== 'text' || type.kind === 'text') return convert(expr, type, zone);
  if (isNumber(type)) return type.kind === 'float' ? numeralValue(expr) : tryExact(expr, type);
  if (expr.kind !== 'literal')
    return isTime(type) ? tryTime(trimmed(expr), type, zone) : tryBoolean(trimmed(expr), type);
  try {
    return convert(expr, type, zone);
  } catch (error) {
    if (error instanceof DmfError && error.code === 'type') return sql.literal(null, plain(type));
    throw error;
  }
}
