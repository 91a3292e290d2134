// Times whole processes. A contender is { file, args, cwd, env?, check(stdout)?, exitCode? },
// or a function that makes a request.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));

// The certificates would add a tenth of a second to every start of Node.
export const ENVIRONMENT = {
  ...process.env,
  NODE_EXTRA_CA_CERTS: undefined,
  NODE_OPTIONS: undefined,
  DMF_DB: undefined,
};

/** Throws unless it exits as it should and prints the right values. */
export async function runOnce({ file, args, cwd, env, check, exitCode = 0 }, { weighs = false } = {}) {
  const preload = weighs && file === process.execPath ? ['--require', PEAK_MEMORY] : [];
  const started = performance.now();
  const child = spawn(file, [...preload, ...args], {
    cwd,
    env: { ...ENVIRONMENT, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [[code], stdout, stderr, kilobytes] = await Promise.all([
    once(child, 'close'),
    ...child.stdio.slice(1).map(text),
  ]);
  const seconds = (performance.now() - started) / 1000;
  if (code !== exitCode)
    throw new Error(`${[file, ...args].join(' ')} exited with ${code}:\n${stderr}${stdout.slice(-2000)}`);
  await check?.(stdout);
  return { seconds, stdout, megabytes: Math.round(kilobytes / 1024) };
}

async function timed(contender, options) {
  if (typeof contender !== 'function') return runOnce(contender, options);
  const started = performance.now();
  await contender();
  return { seconds: (performance.now() - started) / 1000 };
}

/** One untimed run of each warms the caches and gives its memory. Then they take turns, so that noise hits all alike. */
export async function race(contenders, runs) {
  const entries = [];
  for (const [label, contender] of Object.entries(contenders).filter(([, given]) => given)) {
    const { megabytes } = await timed(contender, { weighs: true });
    entries.push({ label, contender, megabytes, times: [] });
  }
  for (let round = 0; round < runs; round++)
    for (const { contender, times } of entries) times.push((await timed(contender)).seconds);
  return Object.fromEntries(
    entries.map(({ label, megabytes, times }) => {
      times.sort((one, other) => one - other);
      return [label, { median: times[Math.floor(runs / 2)], least: times[0], most: times.at(-1), megabytes }];
    }),
  );
}

/** Checks the values once, in JSON, since what is timed has the default options. */
export async function verified(contender, check) {
  await runOnce({ ...contender, args: [...contender.args, '--format', 'json'], check });
  return contender;
}
