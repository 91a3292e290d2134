import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderWith } from '../config/folder.js';
import { DMF, environment } from './dmf.js';

/** A copy of the built command that has never run, under an awkward name. */
function installed() {
  const dist = join(folderWith({ 'package.json': '{ "type": "module" }' }), 'my tools', 'é前 #%');
  for (const name of readdirSync(dirname(DMF)).filter((name) => /^(dmf|command-.*)\.c?js$/.test(name)))
    cpSync(join(dirname(DMF), name), join(dist, name));
  const run = (args = ['lint', '-e', 'SELECT 1'], path = join(dist, 'dmf.cjs')) =>
    promisify(execFile)(process.execPath, [path, ...args], { cwd: dist, env: environment() });
  const caches = () =>
    readdirSync(dist)
      .filter((name) => name.includes('.cache'))
      .map((name) => join(dist, name));
  return { dist, run, caches };
}

test('first runs at once leave one cache, which the next run takes', async () => {
  const { run, caches } = installed();
  const [first, ...others] = await Promise.all([run(), run(), run()]);
  expect(others).toEqual([first, first]);
  expect(caches()).toHaveLength(1);
  const { ino } = statSync(caches()[0]);
  expect(await run()).toEqual(first);
  expect(statSync(caches()[0]).ino).toBe(ino);
});

test('a cache that is empty, cut short, damaged or of another V8 is replaced', async () => {
  const { run, caches } = installed();
  const first = await run();
  const whole = readFileSync(caches()[0]);
  const foreign = Buffer.from(whole).fill(1, 4, 8);
  for (const bytes of [
    Buffer.from(whole).fill(0, 5000, 9000),
    Buffer.alloc(0),
    whole.subarray(0, whole.length / 2),
    foreign,
  ]) {
    writeFileSync(caches()[0], bytes);
    expect(await run()).toEqual(first);
    expect(readFileSync(caches()[0]).equals(bytes)).toBe(false);
  }
});

test('help leaves no cache, which would lack the code of a real run', async () => {
  const { run, caches } = installed();
  await Promise.all([run(['run', '--help']), run(['--version'])]);
  expect(caches()).toEqual([]);
});

test('it starts through a link, and from the path of the first release', async () => {
  const { dist, run } = installed();
  const link = join(folderWith(), 'dmf');
  symlinkSync(join(dist, 'dmf.cjs'), link);
  for (const path of [link, join(dist, 'dmf.js')])
    expect((await run(['metrics', 'freshness'], path)).stdout).toMatch(/^FRESHNESS/);
});
