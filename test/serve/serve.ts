import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { start } from '../cli/dmf.js';

const PATIENCE = { timeout: 60_000, interval: 50 };

/** `dmf serve` in a folder, on a free port, for one test. */
export async function serve(cwd: string, args: string[] = [], env = {}) {
  const child = start(['serve', '--port', '0', ...args], { cwd, env });
  const ended = once(child, 'close');
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].on('data', (chunk) => {
      output[name] += chunk;
    });
  async function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return (await ended)[0];
  }
  onTestFinished(() => stop('SIGKILL'));
  await vi.waitUntil(() => output.stdout.includes('\n') || child.exitCode !== null, PATIENCE);
  const url = /http:\S+/.exec(output.stdout)?.[0];
  if (!url) throw new Error(output.stderr);

  // Not fetch, which cannot set the Host header.
  async function request(path, headers = {}, method = 'GET') {
    const [response] = await once(get(new URL(path, url), { headers, method }), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const status = async () => JSON.parse((await request('api/status')).body);
  const until = (test) => vi.waitUntil(() => status().then((found) => test(found) && found), PATIENCE);
  return {
    ...{ url, output, stop, request, status, until },
    write: (name, content) => writeFileSync(join(cwd, name), content),
    /** Waits until these are all the items, and have these statuses. */
    async untilStatuses(expected) {
      const wanted = JSON.stringify(Object.entries(expected).sort());
      return until(
        ({ items }) => JSON.stringify(items.map(({ name, status }) => [name, status]).sort()) === wanted,
      );
    },
    /** Waits until every job, or each on this schedule, has run so many more times. */
    async ticks(count, only = '') {
      const { jobs } = await status();
      return until((now) =>
        now.jobs.every(
          ({ runs, schedule }, index) => !schedule.includes(only) || runs >= jobs[index].runs + count,
        ),
      );
    },
  };
}

export const scheduled = (table, schedule, metric) =>
  `ALTER TABLE ${table} SET DATA_METRIC_SCHEDULE = '${schedule}';
   ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${metric};\n`;

export const atMostRows = (count) => `ROW_COUNT ON () EXPECTATION small (VALUE <= ${count})`;
