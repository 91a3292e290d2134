import { describe, expect, onTestFinished, test } from 'vitest';
import { historyOf } from '../../src/dashboard/index.js';
import { routesOf } from '../../src/serve/http/routes.js';
import { listen } from '../../src/serve/http/server.js';
import { lag, latestIn, recordRun, storeAt } from '../store/support.js';
import { CHROMIUM, newPage } from '../support/browser.js';
import { expectText, hasGreen, MINUTE, NOW, openLive, overviewWith, pipeline } from './support.js';

const FIVE = [
  pipeline('clicks', 5, 1),
  pipeline('orders', 60, 8, 66, { owner: 'commerce', message: 'It runs on no input.' }),
  pipeline('payments', 5, 48, 0.5, { owner: 'payments', message: 'The loader is stuck.' }),
  pipeline('refunds', 1440, null),
  pipeline('stock', 60, 30),
];
const HEALTHY = [pipeline('clicks', 5, 1), pipeline('stock', 60, 30)];
const many = (amount) =>
  Array.from({ length: amount }, (_, index) => pipeline(`stream_${index}`, 5, 1 + index / 200));

const names = (page) => page.locator('.name bdi').allTextContents();
const row = (page, name) => page.locator('.row', { hasText: name });

describe.skipIf(!CHROMIUM)('the live page', () => {
  test('puts the worst first, by tier, with both lags and the ratio', async () => {
    const page = await openLive({ status: overviewWith(FIVE) });
    await expectText(page, 'h1', '2 critical, 1 warning');
    expect(await names(page)).toEqual(['payments', 'refunds', 'orders', 'clicks', 'stock']);
    expect((await page.locator('h2').allTextContents()).slice(0, 3)).toEqual([
      'Needs attention · Realtime · 1',
      'Needs attention · Daily · 1',
      'Warnings · Hourly · 1',
    ]);
    expect(await row(page, 'payments').ariaSnapshot()).toContain(
      'Critical payments Lag ÷ SLA 9.60× Wall clock 48m Data lag 30s SLA 5m Owner payments Since 1h 30m ago The loader is stuck.',
    );
    expect(await row(page, 'refunds').textContent()).toContain('no data');

    const box = (part) => row(page, 'orders').locator(part).boundingBox();
    const [bar, sla, critical] = await Promise.all(['.bar', '.mark-warn', '.mark-error'].map(box));
    expect(bar.x + bar.width).toBeGreaterThan(sla.x);
    expect(bar.x + bar.width).toBeLessThan(critical.x);
    expect(await page.locator('.demo').count()).toBe(0);
  });

  test('shows one late daily pipeline above 499 healthy realtime ones', async () => {
    const page = await openLive({ status: overviewWith([...many(499), pipeline('export', 1440, 1441)]) });
    expect(await names(page)).toHaveLength(500);
    expect((await row(page, 'export').boundingBox()).y).toBeLessThan(400);
    expect(await row(page, 'export').textContent()).toContain('1.01×');
  });

  test('shows problems, silences and that a demo is made up', async () => {
    const silence = { pattern: 'cl*', reason: 'backfill', since: 0, until: NOW + 240 * MINUTE };
    const status = overviewWith(HEALTHY, { isDemo: true, problems: ['A broken edit.'] }, [silence]);
    const page = await openLive({ status });
    await expectText(page, 'h1', 'All 2 OK, but the monitor has 1 problem');
    await expectText(page, '.notices', /A broken edit.*cl\* until 20 Oct, 16:00: backfill/);
    await expectText(page, '.demo', 'generated data');
    expect(await row(page, 'clicks').textContent()).toContain('silenced');
  });

  test('says which silence matches nothing', async () => {
    const patterns = ['cl*', 'clikcs', 'postgres://ops.example.com*'];
    const silences = patterns.map((pattern) => ({
      pattern,
      reason: null,
      since: 0,
      until: NOW + 60 * MINUTE,
    }));
    const page = await openLive({ status: overviewWith(HEALTHY, {}, silences) });
    expect(await page.locator('.notices li span').allTextContents()).toEqual([
      'cl* until 20 Oct, 13:00',
      'clikcs until 20 Oct, 13:00 (it matches nothing)',
      'postgres://ops.example.com* until 20 Oct, 13:00',
    ]);
  });

  test('stays current while the status route answers 304', async () => {
    const status = { tag: 'first', overview: overviewWith(HEALTHY) };
    const server = await listen({ host: '127.0.0.1', port: 0, allowedHosts: [] });
    onTestFinished(() => server.close());
    server.open(routesOf({ status: async () => status }, storeAt()));
    const page = await newPage();
    await page.clock.install({ time: '2031-01-01T00:00:00Z' });
    await page.clock.pauseAt('2031-01-01T01:00:00Z');
    await page.goto(server.url);
    await expectText(page, 'h1', 'All 2 OK');

    async function nextAnswer() {
      const response = page.waitForResponse('**/api/status');
      await page.clock.runFor(5000);
      return (await response).status();
    }
    // Thirty seconds of the page's clock, which is longer than it trusts an answer.
    for (let minutes = 1; minutes <= 6; minutes += 1) {
      status.overview = { ...status.overview, generatedAt: new Date(NOW + minutes * MINUTE).toISOString() };
      expect(await nextAnswer()).toBe(304);
      await expectText(page, '.headline p', `The newest result is ${1 + minutes}m old`);
      expect(await row(page, 'clicks').textContent()).toContain(`1h ${30 + minutes}m ago`);
      expect(await page.locator('.age').textContent()).toBe('Updated 0s ago');
      expect(await page.locator('h1').textContent()).toBe('All 2 OK');
    }
    expect(await hasGreen(page)).toBe(true);

    Object.assign(status, { tag: 'second', overview: overviewWith(FIVE) });
    expect(await nextAnswer()).toBe(200);
    await expectText(page, 'h1', '2 critical');
  });

  test('gives no all-clear while a job has yet to report', async () => {
    const job = { name: 'checks', schedule: 'every 1h', isRunning: true, runs: 0, lastDuration: null };
    const page = await openLive({ status: overviewWith(HEALTHY, { jobs: [job] }) });
    await expectText(page, '.headline.measured h1', 'so far, with 1 job yet to report');
  });

  test.each([
    ['no results', overviewWith([]), 'Nothing has been measured'],
    ['an overdue pass', overviewWith([{ ...HEALTHY[0], isOverdue: true }]), '1 overdue'],
    ['nothing graded', overviewWith([lag('rows', 5, { kind: 'check', status: 'measured' })]), 'none graded'],
    ['a stalled scheduler', overviewWith(HEALTHY, { isHealthy: false }), 'The monitor is not working'],
    ['a server that fails from the start', 500, 'No contact'],
  ])('has nothing green with %s', async (_, status, headline) => {
    const page = await openLive({ status });
    await expectText(page, 'h1', headline);
    expect(await hasGreen(page)).toBe(false);
  });

  test.each([503, 'hang', { not: 'a status' }])('loses its green while the answer is %j', async (answer) => {
    const answers = { status: overviewWith(HEALTHY) };
    const page = await openLive(answers);
    await expectText(page, 'h1', 'All 2 OK');
    await expectText(page, '.age', /Updated \d+s ago/);
    expect(await hasGreen(page)).toBe(true);

    answers.status = answer;
    await page.clock.runFor(16_000);
    await expectText(page, 'h1', 'No contact with dmf serve');
    await expectText(page, '.headline p', /What follows is \d+s old. Last known: All 2 OK/);
    expect(await hasGreen(page)).toBe(false);

    answers.status = overviewWith(FIVE);
    await page.clock.runFor(6000);
    await expectText(page, 'h1', '2 critical');
  });

  test('searches and filters by keyboard, and a link shows the same', async () => {
    const page = await openLive({ status: overviewWith(FIVE) });
    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    await expect.poll(() => names(page)).toEqual(['payments', 'refunds']);
    await page.keyboard.press('/');
    await page.keyboard.type('STUCK loader');
    await expect.poll(() => names(page)).toEqual(['payments']);
    expect(new URL(page.url()).hash).toBe('#status=fail&q=STUCK+loader');

    await page.reload();
    await expectText(page, '.filtered', 'Showing 1 of 5');
    await page.getByLabel('Filter by kind').selectOption('pipeline');
    await page.getByLabel('Filter by tier').selectOption('hourly');
    await expectText(page, '.filtered', 'Nothing matches');
    await expectText(page, 'h1', '2 critical');
    await page.getByText('Clear filters').press('Enter');
    await page.getByLabel('Filter by owner').selectOption('commerce');
    await expect.poll(() => names(page)).toEqual(['orders']);
  });

  test('opens an item to its chart, figures, SQL, place and cause', async () => {
    const store = storeAt();
    const background = { ...FIVE[1].background, sql: 'SELECT max(at)\nFROM orders', place: 'dmf.yml:4:5' };
    await recordRun(store, NOW - 30 * MINUTE, [pipeline('orders', 60, 95)]);
    await recordRun(store, NOW - 15 * MINUTE, [lag('orders', null, { status: 'error' })]);
    await recordRun(store, NOW, [{ ...FIVE[1], background }]);
    const answers = { status: overviewWith(await latestIn(store)), history: 500 };
    const page = await openLive(answers);
    await row(page, 'orders').press('Enter');
    await expectText(page, '.history', 'could not be loaded');

    answers.history = (id) => historyOf(store, id, NOW);
    await page.clock.runFor(5000);
    await page
      .getByRole('img', { name: /3 results .* from 1h 6m to 1h 35m. 1 failed. 1 had no value/ })
      .waitFor();
    expect((await page.locator('canvas').boundingBox()).width).toBeGreaterThan(500);
    await page.locator('.u-over').hover({ position: { x: 2, y: 50 } });
    await expectText(page, '.u-legend', /20 Oct, 11:30.*1h 35m/);
    await page.getByText('Figures by day').press('Enter');
    expect(await page.locator('.figures td').allInnerTexts()).toEqual(['3', '1h 6m', '1h 35m', '1', '1']);
    await expectText(page, '.detail', /no input.*WARN over 60m.*dmf.yml:4:5.*SELECT max\(at\)\nFROM orders/);
  });

  test('keeps focus, scroll, filter and what is open through a refresh', async () => {
    const answers = { status: overviewWith([...many(100), ...FIVE]) };
    const page = await openLive(answers, { hash: '#tier=realtime' });
    await row(page, 'stream_40').press('Enter');
    await expectText(page, '.history', 'no results');
    const place = await row(page, 'stream_40').boundingBox();
    expect(await page.evaluate('scrollY')).toBeGreaterThan(1000);

    answers.status = overviewWith([...many(100), ...FIVE, pipeline('newcomer', 5, 99)]);
    await page.clock.runFor(5000);
    await expectText(page, 'h1', '3 critical');
    expect((await row(page, 'stream_40').boundingBox()).y).toBeCloseTo(place.y, -1);
    await expectText(page, '.filtered', 'Showing 103 of 106');

    answers.status = overviewWith([...many(100).with(40, pipeline('stream_40', 5, 99)), ...HEALTHY]);
    await page.clock.runFor(5000);
    await expectText(page, ':focus[aria-expanded=true]', /Critical.*stream_40/);
  });

  test.each([375, 1024])('fits a screen of %i pixels', async (width) => {
    const long = pipeline('x'.repeat(200), 5, 9, 9, { owner: 'y'.repeat(90), message: 'z'.repeat(300) });
    const store = storeAt();
    await recordRun(store, NOW, [long]);
    const answers = {
      status: overviewWith([long, ...FIVE], { problems: ['w'.repeat(200)] }),
      history: (id) => historyOf(store, id, NOW),
    };
    const page = await openLive(answers, { viewport: { width, height: 700 }, hash: `#open=${long.series}` });
    await page.locator('canvas').waitFor();
    const widest = await page
      .locator('.row > *, .detail > *, canvas, .filters > *')
      .evaluateAll((all) => Math.max(...all.map((each) => each.getBoundingClientRect().right)));
    expect(widest).toBeLessThanOrEqual(width);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  });

  test.each(['light', 'dark'])(
    "has WCAG's contrast of 4.5 for text in the %s scheme",
    async (colorScheme) => {
      const page = await openLive({ status: overviewWith(FIVE) }, { colorScheme });
      async function luminance(name) {
        const hex = await page.evaluate(`getComputedStyle(document.body).getPropertyValue('--${name}')`);
        const [red, green, blue] = hex
          .slice(1)
          .match(hex.length > 4 ? /../g : /./g)
          .map((digits) => Number.parseInt(digits.padEnd(2, digits), 16) / 255)
          .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      }
      for (const background of [await luminance('background'), await luminance('surface')]) {
        expect(background > 0.5).toBe(colorScheme === 'light');
        for (const name of ['text', 'muted', 'accent', 'fail', 'error', 'overdue', 'warn', 'pass']) {
          const foreground = await luminance(name);
          expect(Math.max(foreground / background, background / foreground), name).toBeGreaterThanOrEqual(
            4.5,
          );
        }
      }
    },
  );
});
