import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Kind, measure, type Rates } from './rates.js';

const SEED = 20_261_225;
const page = readFileSync(new URL('../../docs/trend-detection.md', import.meta.url), 'utf8');

function expectDocumented(
  kind: Kind,
  days: number,
  { falseFindings, steps, drifts, calledSteady, learning }: Rates,
  count = 200,
): void {
  const cells = [falseFindings, steps, drifts, calledSteady, learning].map((rate) => `${rate.toFixed(1)}%`);
  expect(page.split('\n')).toContain(`| ${days} | ${kind} | ${count} | ${cells.join(' | ')} |`);
}

test.each<[Kind, number]>([
  ['steady', 1000],
  ['hourly load', 1000],
  ['daily rhythm', 1000],
  ['weekly rhythm', 1000],
  ['daily and weekly', 1000],
  ['weekends', 200],
  ['daily load', 200],
  ['clock change', 200],
])('28 days meet the target: %s, %d series', (kind, count) => {
  const rates = measure(kind, 28, count, SEED);
  expect(rates.falseFindings).toBeLessThanOrEqual(1);
  expect(rates.steps).toBeGreaterThanOrEqual(95);
  expect(rates.drifts).toBeGreaterThanOrEqual(95);
  expect(rates.learning).toBe(0);
  expectDocumented(kind, 28, rates, count);
});

test.each<Kind>(['steady', 'hourly load', 'daily rhythm'])('seven days show steps and drifts: %s', (kind) => {
  const rates = measure(kind, 7, 200, SEED);
  expect(rates.falseFindings).toBeLessThanOrEqual(1);
  // The rest fall at a weekend with no weekday on one side of them.
  expect(rates.steps).toBeGreaterThanOrEqual(80);
  expect(rates.drifts).toBeGreaterThanOrEqual(95);
  expect(rates.calledSteady).toBeLessThanOrEqual(1);
  expectDocumented(kind, 7, rates);
});

test.each<[Kind, number]>([
  ['weekends', 7],
  ['weekends', 14],
  ['weekly rhythm', 14],
])('a rhythm not yet learnt raises no alarm: %s, %d days', (kind, days) => {
  const rates = measure(kind, days, 200, SEED);
  expect(rates.falseFindings).toBeLessThanOrEqual(1);
  expectDocumented(kind, days, rates);
});

test('the page owns up to what one week cannot tell', () => {
  expectDocumented('weekly rhythm', 7, measure('weekly rhythm', 7, 200, SEED));
});
