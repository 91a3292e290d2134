import { describe, expect, test } from 'vitest';
import { detect, type Hour } from '../../src/trend/index.js';
import {
  type Curve,
  DAY,
  drift,
  HEALTHY,
  HOUR,
  MONDAY,
  normal,
  sample,
  seeded,
  step,
  summarise,
  times,
} from './generate.js';

const END = MONDAY + 31 * DAY;
const ago = (days: number) => END - days * DAY;
const QUIET = { isLearning: false, findings: [] };

/** One exact value every few hours. */
function exact(curve: Curve, { days = 28, every = 1, end = END } = {}): Hour[] {
  return Array.from({ length: (days * 24) / every }, (_, index) => {
    const hour = end - days * DAY + index * every * HOUR;
    const value = curve(hour);
    return { hour, count: 1, avg: value, max: value, p95: value };
  });
}

const noisy = (curve: Curve, days = 28) => summarise(sample(curve, ago(days), days, seeded(1)));
const jump = (at: number, before: number, after: number) => (time: number) => (time < at ? before : after);
const during = (from: number, to: number, factor: number) => times(step(from, factor), step(to, 1 / factor));
const kinds = (hours: Hour[]) => detect(hours).findings.map(({ kind }) => kind);
const isOfficeHour = (time: number) => time % DAY >= 9 * HOUR && time % DAY < 17 * HOUR;

describe('learning', () => {
  test.each([
    ['no hours', []],
    ['five days', exact(step(ago(2)), { days: 5 })],
    ['four values in four weeks', exact(step(ago(8)), { every: 168 })],
    ['no finite value', exact(() => Number.NaN)],
  ])('%s is too little', (_, hours) => {
    expect(detect(hours)).toEqual({ isLearning: true, findings: [] });
  });

  test('seven daily values are enough', () => {
    expect(detect(exact(() => 5, { days: 7, every: 24 }))).toEqual(QUIET);
  });
});

describe('a step', () => {
  test.each([
    [10, 20],
    [20, 10],
    [0, 3],
    [500, 0],
    [-10, -20],
    [-5, 5],
    [1e-9, 2e-9],
    [1e15, 2e15],
  ])('from %d to %d has its date and levels', (before, after) => {
    const { findings } = detect(exact(jump(ago(2), before, after)));
    const unit = Math.abs(after - before);
    expect(findings).toMatchObject([{ kind: 'step', since: ago(2) }]);
    expect((findings[0].before - before) / unit).toBeCloseTo(0);
    expect((findings[0].after - after) / unit).toBeCloseTo(0);
  });

  test.each([7, 14, 28])('is found in %d daily values', (days) => {
    const { findings } = detect(exact(step(ago(3)), { days, every: 24 }));
    expect(findings).toMatchObject([{ kind: 'step', since: ago(3) }]);
  });

  test('in a gap is dated to the first hour after it', () => {
    const hours = exact(step(ago(4))).filter(({ hour }) => hour < ago(5) || hour >= ago(2));
    expect(detect(hours).findings).toMatchObject([{ kind: 'step', since: ago(2) }]);
  });

  test('is found in a count that is 0 outside office hours', () => {
    expect(kinds(noisy(times((time) => (isOfficeHour(time) ? 100 : 0), step(ago(3)))))).toEqual(['step']);
  });

  test('is found in noise around zero', () => {
    const random = seeded(2);
    expect(kinds(exact((time) => normal(random) + (time < ago(2) ? 0 : 5)))).toEqual(['step']);
  });

  test('is not hidden by a larger, older one', () => {
    const { findings } = detect(exact(times(step(ago(15), 10), step(ago(2)))));
    expect(findings).toMatchObject([{ kind: 'step', since: ago(2), before: expect.closeTo(10, 0) }]);
  });

  test('is not hidden by an earlier outage', () => {
    const { findings } = detect(exact(times(during(ago(5), ago(4.6), 100), step(ago(2)))));
    expect(findings).toMatchObject([{ kind: 'step', since: ago(2) }]);
  });

  test.each([
    [1.15, ['high']],
    [1.35, ['medium', 'high']],
    [1.6, ['low', 'medium', 'high']],
  ])('by a factor of %d is found at %j', (factor, expected) => {
    const hours = exact(step(ago(2), factor));
    const all = ['low', 'medium', 'high'] as const;
    expect(all.filter((sensitivity) => detect(hours, { sensitivity }).findings.length > 0)).toEqual(expected);
  });
});

describe('a drift', () => {
  test.each([
    ['down', drift(ago(6), END, 0.5)],
    ['over all four weeks', drift(ago(28), END)],
    ['that has just levelled off', drift(ago(8), ago(3))],
    ['in a row count that grows by 2% a day', drift(ago(28), END, 1.56)],
  ])('%s is found', (_, curve) => {
    expect(kinds(exact(curve))).toEqual(['drift']);
  });

  test('is dated to within a day', () => {
    const [finding] = detect(noisy(drift(ago(5), END))).findings;
    expect(Math.abs(finding.since - ago(5))).toBeLessThanOrEqual(DAY);
  });
});

describe('nothing is found in', () => {
  test.each([0, 7, -7, 0.1])('the constant %d', (value) => {
    expect(detect(exact(() => value))).toEqual(QUIET);
  });

  test('a row count that grows by 0.5% a day', () => {
    expect(detect(exact(drift(ago(28), END, 1.14)))).toEqual(QUIET);
  });

  describe.each([7, 14, 28])('%d days with', (days) => {
    test.each([
      ['a spike in the last three hours', step(ago(1 / 8), 100)],
      ['an outage of eight hours that has just passed', during(ago(11 / 24), ago(3 / 24), 50)],
      ['an outage of two days that has passed', during(ago(2.25), ago(0.25), 50)],
      ['an outage a week ago', during(ago(7.75), ago(6.75), 50)],
      ['a step ten days ago', step(ago(10))],
    ])('%s', (_, curve) => {
      expect(detect(noisy(curve, days))).toEqual(QUIET);
    });

    test.each([1, 24])('rare events, measured every %d hours', (every) => {
      const random = seeded(3);
      const series = Array.from({ length: 100 }, () =>
        exact(() => Number(random(0, 1) < 0.1), { days, every }),
      );
      expect(series.flatMap(kinds).length).toBeLessThanOrEqual(1);
    });

    test('daily values that fall at weekends, on any day', () => {
      const rows: Curve = (time) => ((time - MONDAY) % (7 * DAY) >= 5 * DAY ? 10 : 100);
      for (let day = 0; day < 7; day++) {
        const hours = exact(rows, { days, every: 24, end: END + day * DAY });
        // Seven values that begin on a Friday or a Saturday look like a step up on Monday.
        const isLearning = days === 7 && [5, 6].includes(new Date(hours[0].hour).getUTCDay());
        expect(detect(hours)).toEqual({ isLearning, findings: [] });
      }
    });

    test('a daily load, wherever its clock changes', () => {
      const random = seeded(4);
      const series = Array.from({ length: 50 }, () => exact(HEALTHY['clock change'](random, END), { days }));
      expect(series.flatMap(kinds)).toEqual([]);
    });
  });
});
