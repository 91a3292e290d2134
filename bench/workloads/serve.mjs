import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Libsql from 'libsql';
import { makePipelines, PIPELINES } from '../pipelines.mjs';
import { startServer } from '../server.mjs';

const TICKS = 1000;
const PARTS = 5;

/** One pipeline in twenty fails for two seconds in ten, so that incidents keep opening and closing. */
const FLAPPING =
  'CASE WHEN g % 20 = 0 AND (extract(epoch FROM now())::bigint / 2 + g / 20) % 5 = 0 THEN 200 ELSE 50 END';

async function startWebhook() {
  const seen = { messages: 0, sockets: 0 };
  const server = createServer((request, response) => {
    seen.messages += 1;
    request.resume().on('end', () => response.end());
  });
  server.on('connection', (socket) => {
    seen.sockets += 1;
    socket.on('close', () => seen.sockets--);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, seen };
}

async function sampleOf(lab, server, webhook) {
  const { jobs, isHealthy, items } = await server.json('api/status');
  assert.ok(isHealthy && items.length === PIPELINES && items.every(({ status }) => status !== 'error'));
  const [{ count }] = await lab.query(
    "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()",
  );
  return {
    tick: jobs[0].runs,
    megabytes: Math.round(execFileSync('ps', ['-o', 'rss=', '-p', server.pid], { encoding: 'utf8' }) / 1024),
    connections: Number(count) + webhook.seen.sockets,
    milliseconds: Math.round(jobs[0].lastDuration * 1000),
  };
}

function assertStored(path) {
  const store = new Libsql(path);
  const [[least, most, series]] = store
    .prepare('SELECT min(n), max(n), count(*) FROM (SELECT sum(count) AS n FROM hourly GROUP BY id)')
    .raw()
    .all();
  store.close();
  assert.ok(series === PIPELINES && least === most && least >= TICKS, `${least} to ${most} results a series`);
}

const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

function linesOf(samples) {
  const parts = Array.from({ length: PARTS }, (_, part) =>
    samples.filter(({ tick }) => Math.min(PARTS - 1, Math.floor((tick * PARTS) / TICKS)) === part),
  );
  const each = (key, reduce) => parts.map((part) => reduce(part.map((sample) => sample[key])));
  const [megabytes, connections] = [
    each('megabytes', median),
    each('connections', (all) => Math.max(...all)),
  ];
  // The first part warms up.
  const verdict = (figures) => `(target flat: ${figures.at(-1) <= 1.1 * figures[1] ? 'met' : 'MISSED'})`;
  return [
    `for each ${TICKS / PARTS} ticks:`,
    `median memory: ${megabytes.join(', ')} MB ${verdict(megabytes)}`,
    `most connections, to the database and the webhook: ${connections.join(', ')} ${verdict(connections)}`,
    `median tick: ${each('milliseconds', median).join(', ')} ms`,
  ];
}

export async function serve(lab) {
  await makePipelines(lab, 'bench.flapping', FLAPPING);
  const webhook = await startWebhook();
  const targets = [{ webhook: webhook.url }];
  const cwd = lab.folder('serve', {
    'dmf.yml': JSON.stringify({
      connections: { default: lab.url },
      pipelines: { table: 'bench.flapping', every: '0.01 seconds' },
      alerts: { page: targets, channel: targets },
    }),
  });
  const server = await startServer(lab, [], cwd);
  const samples = [];
  try {
    await server.untilRuns(1);
    while (!(samples.at(-1)?.tick >= TICKS)) {
      samples.push(await sampleOf(lab, server, webhook));
      await sleep(500);
    }
  } finally {
    await server.stop();
  }
  assertStored(join(cwd, '.dmf/history.db'));
  assert.ok(webhook.seen.messages > 0, 'No alert was sent.');
  return {
    title: `${PIPELINES} pipelines for ${TICKS} ticks, with alerts and an open dashboard`,
    lines: [...linesOf(samples), `${webhook.seen.messages} alerts were delivered`],
  };
}
