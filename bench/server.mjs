// A `dmf serve` on a free port of loopback.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENVIRONMENT } from './race.mjs';

export async function startServer(lab, flags, cwd) {
  const { file, args } = lab.dmf(['serve', '--port', '0', ...flags]);
  const child = spawn(file, args, { cwd, env: ENVIRONMENT });
  process.once('exit', () => child.kill());
  let log = '';
  child.stderr.on('data', (more) => {
    log = (log + more).slice(-2000);
  });
  const closed = once(child, 'close');
  const [greeting] = await Promise.race([once(child.stdout, 'data'), closed]);
  const [url] = /http:\S+/.exec(greeting) ?? assert.fail(`dmf serve did not start:\n${log}`);

  async function text(path) {
    const response = await fetch(url + path);
    assert.equal(response.status, 200);
    return response.text();
  }
  const json = async (path) => JSON.parse(await text(path));
  return {
    pid: child.pid,
    text,
    json,
    async untilRuns(count) {
      while ((await json('api/status')).jobs[0].runs < count) await sleep(1000);
    },
    async stop() {
      child.kill();
      await closed;
    },
  };
}
