import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addPast, changeOf, HOUR, lagsOf, rekey } from '../past.mjs';
import { assertPipelines, makePipelines, numberOf, PIPELINES } from '../pipelines.mjs';
import { runOnce, verified } from '../race.mjs';
import { startServer } from '../server.mjs';
import { oneCheck } from '../sources.mjs';

const TABLE = 'bench.pipelines';

const assertClose = (found, right, share) =>
  assert.ok(Math.abs(found - right) <= right * share, `${found} is not ${right}`);

/** A folder whose default store holds so many days, up to the hour `end`. */
async function folderWithPast(lab, days) {
  const cwd = join(lab.root, `history-${days}`);
  const [store, about] = [join(cwd, '.dmf/history.db'), join(cwd, 'about.json')];
  const args = ['pipelines', '--db', lab.url, '--metadata-table', TABLE];
  const pipelines = lab.dmf(args, { cwd, exitCode: 1 });
  await lab.once(`history-${days}-${new Date().toISOString().slice(0, 10)}`, async () => {
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd);
    await runOnce(pipelines);
    const end = Math.floor(Date.now() / HOUR);
    assert.equal(addPast(store, days, end), days * 96 * PIPELINES);
    writeFileSync(about, JSON.stringify({ end }));
    await runOnce(pipelines);
  });
  const { stdout } = await runOnce({
    ...pipelines,
    args: [...pipelines.args, '--no-store', '--format', 'json'],
  });
  rekey(store, JSON.parse(stdout));
  const { end } = JSON.parse(readFileSync(about, 'utf8'));
  const now = ['--now', new Date(end * HOUR - 1).toISOString()];
  return {
    cwd,
    end,
    pipelines,
    trend: lab.dmf(['trend', ...now], { cwd }),
    report: lab.dmf(['report', ...now], { cwd }),
  };
}

function summaryOf(name, time, end) {
  const [first, second, third, max] = lagsOf(numberOf(name), time / HOUR, end).sort(
    (one, other) => one - other,
  );
  return { avg: (first + second + third + max) / 4, max, p95: third + 0.85 * (max - third) };
}

function assertTrends(stdout, end) {
  const { series } = JSON.parse(stdout);
  assert.equal(series.length, PIPELINES);
  for (const { name, hours } of series) {
    assert.ok(hours.length >= 7 * 24);
    for (const hour of hours)
      for (const [key, right] of Object.entries(summaryOf(name, Date.parse(hour.hour), end)))
        assertClose(hour[key], right, 1e-12);
  }
  return series;
}

/** Every change that was put in is named, and no other. */
function assertFindings(found) {
  assert.equal(found.length, PIPELINES);
  for (const { name, findings } of found) assert.equal(findings[0]?.kind, changeOf(numberOf(name)), name);
}

/** A chart has four digits. */
function assertChart(name, { since, times, values, resolution }, end) {
  const points = times.map((time, index) => [Date.parse(since) + time * 1000, values[index]]);
  const past = points.filter(([time]) => time < end * HOUR);
  assert.ok(past.length >= 6 * 24);
  for (const [time, value] of past) {
    const lags = lagsOf(numberOf(name), Math.floor(time / HOUR), end);
    assertClose(
      value,
      resolution === 'hour' ? summaryOf(name, time, end).avg : lags[(time % HOUR) / (HOUR / 4)],
      1e-3,
    );
  }
}

function assertReport(html, end) {
  const { overview, histories } = JSON.parse(/id="snapshot">(.*)<\/script>/.exec(html)[1]);
  for (const { id, name } of overview.items) assertChart(name, histories[id], end);
  assertFindings(overview.items.map(({ id, name }) => ({ name, ...histories[id] })));
}

/** Contenders that ask a server, which has had its first run and has the next in 15 minutes. */
async function requestsTo(lab, { cwd, end }) {
  const server = await startServer(lab, ['--db', lab.url, '--metadata-table', TABLE], cwd);
  await server.untilRuns(1);
  const { items } = await server.json('api/status');
  assertPipelines(items.map(({ name, details }) => ({ name, ...details })));
  const glances = await server.json('api/trends');
  for (const { id } of items) assert.ok(glances[id].peaks.filter((peak) => peak > 0).length >= 36);
  const chart = `api/history?id=${items[0].id}`;
  assertChart(items[0].name, await server.json(chart), end);
  const paths = { '/api/status': 'api/status', '/api/trends': 'api/trends', '/api/history': chart };
  const requests = Object.entries(paths).map(([label, path]) => [label, () => server.text(path)]);
  return { requests: Object.fromEntries(requests), stop: server.stop };
}

export async function history(lab) {
  await makePipelines(lab, TABLE);
  const year = await folderWithPast(lab, 365);
  const contenders = {
    'dmf pipelines': await verified(year.pipelines, (stdout) =>
      assertPipelines(JSON.parse(stdout).pipelines),
    ),
    'dmf trend': await verified(year.trend, (stdout) => assertFindings(assertTrends(stdout, year.end))),
    'dmf report': year.report,
  };
  await runOnce({ ...year.report, check: (html) => assertReport(html, year.end) });
  // With a week the detector reads less and fits more. With a month it has the same work as with a year.
  const shorter = {};
  for (const days of [7, 30]) {
    const { trend, end } = await folderWithPast(lab, days);
    shorter[`dmf trend, ${days} days stored`] = await verified(trend, (stdout) => assertTrends(stdout, end));
  }
  const W1 = await oneCheck(lab);
  const { requests, stop } = await requestsTo(lab, year);
  return {
    title: `${PIPELINES} pipelines, and a year of their results at 15 minutes`,
    contenders: { W1, ...contenders, ...requests, ...shorter },
    ratios: [
      ...Object.keys({ ...contenders, ...requests }).map((label) => [label, 'W1', 3]),
      ...Object.keys(shorter).map((label) => ['dmf trend', label, 1.1]),
    ],
    close: stop,
  };
}
