import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toFourDigits } from '../../src/report/trend/words.js';

test('four digits are those of toPrecision, also at ties and for tiny values', () => {
  const decimals = fc
    .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: 2, max: 16 }))
    .map(([digits, places]) => Number(`${digits}e-${places}`));
  const values = fc.oneof(decimals, fc.double({ min: -999.99, max: 999.99, noNaN: true }));
  const property = fc.property(values, (value) => toFourDigits(value) === Number(value.toPrecision(4)));
  fc.assert(property, { seed: 1, numRuns: 20_000 });
  expect([12_345.6, -1000.4].map(toFourDigits)).toEqual([12_346, -1000]);
});
