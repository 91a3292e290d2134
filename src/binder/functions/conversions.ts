import { fault } from '../../core/diagnostic.js';
import type { Expr } from '../../sql/tree.js';
import { BOOLEAN, DATE, FLOAT, NAIVE, type SqlType, TEXT, ZONED } from '../../sql/types.js';
import { convert } from '../convert.js';
import { tryConvert } from '../try-convert.js';
import { type Functions, takes } from './definition.js';

type Converter = typeof convert;

const to = (type: SqlType, how: Converter) => takes(['any'], ([value], { zone }) => how(value, type, zone));

function digits(expr: Expr, least: number, most: number): number {
  const count = expr.kind === 'literal' && expr.type.kind === 'integer' ? Number(expr.value) : Number.NaN;
  if (count >= least && count <= most) return count;
  throw fault(
    'unsupported',
    'A conversion to a number takes no format, only a precision from 1 to 38 and a scale that is no greater',
  );
}

const toNumber = (how: Converter) =>
  takes(
    ['any', 'any', 'any'],
    ([value], { all, zone }) => {
      const precision = all[1] ? digits(all[1], 1, 38) : 38;
      const scale = all[2] ? digits(all[2], 0, precision) : 0;
      return how(value, { kind: 'decimal', precision, scale }, zone);
    },
    { required: 1 },
  );

const conversionsFor = (prefix: string, how: Converter): Functions => ({
  [`${prefix}_NUMBER`]: toNumber(how),
  [`${prefix}_DECIMAL`]: toNumber(how),
  [`${prefix}_NUMERIC`]: toNumber(how),
  [`${prefix}_DOUBLE`]: to(FLOAT, how),
  [`${prefix}_DATE`]: to(DATE, how),
  [`${prefix}_TIMESTAMP`]: to(NAIVE, how),
  [`${prefix}_TIMESTAMP_NTZ`]: to(NAIVE, how),
  [`${prefix}_TIMESTAMP_LTZ`]: to(ZONED, how),
  [`${prefix}_TIMESTAMP_TZ`]: to(ZONED, how),
});

export const CONVERSIONS: Functions = {
  ...conversionsFor('TO', convert),
  ...conversionsFor('TRY_TO', tryConvert),
  TRY_TO_BOOLEAN: to(BOOLEAN, tryConvert),
  DATE: to(DATE, convert),
  TO_VARCHAR: to(TEXT, convert),
  TO_CHAR: to(TEXT, convert),
};
