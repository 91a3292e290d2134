import { compare, integer, not, or } from '../../sql/build.js';
import { everyNumber } from '../coverage.js';
import { type Accepts, NUMBERS } from '../metric.js';
import { countAndPercent, type RowTest } from './pairs.js';

const BOOLEANS: Accepts = { kinds: ['boolean'], label: 'a Boolean' };

/** NaN is above every number, and so outside every range. */
const range = (stem: string, column: string, least: number, greatest: number): RowTest => ({
  stem,
  where: `the number is below ${least}, above ${greatest} or NaN`,
  column,
  accepts: NUMBERS,
  holds: (value) => or(compare('lt', value, integer(least)), compare('gt', value, integer(greatest))),
});

const TESTS: readonly RowTest[] = [
  {
    stem: 'NEGATIVE',
    where: 'the number is below 0',
    column: 'amount',
    accepts: NUMBERS,
    judges: everyNumber,
    holds: (value) => compare('lt', value, integer(0)),
  },
  {
    stem: 'ZERO',
    where: 'the number is 0',
    column: 'amount',
    accepts: NUMBERS,
    judges: everyNumber,
    holds: (value) => compare('eq', value, integer(0)),
  },
  { stem: 'TRUE', where: 'the value is TRUE', column: 'is_test', accepts: BOOLEANS, holds: (value) => value },
  { stem: 'FALSE', where: 'the value is FALSE', column: 'is_valid', accepts: BOOLEANS, holds: not },
  range('INVALID_LATITUDE', 'latitude', -90, 90),
  range('INVALID_LONGITUDE', 'longitude', -180, 180),
  range('INVALID_PERCENTAGE_RANGE', 'discount', 0, 100),
  range('INVALID_PROBABILITY_RANGE', 'risk', 0, 1),
];

export const RANGES = TESTS.flatMap(countAndPercent);
