import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.js';
import { runProgram } from '../../src/cli/program.js';
import { parse } from '../../src/parser.js';
import { project } from '../package/project.js';
import { finish, start } from './dmf.js';

afterEach(() => vi.restoreAllMocks());

async function helpOf(...args) {
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((_, done) => done());
  expect(await runProgram(args)).toBe(0);
  return write.mock.lastCall[0];
}

const examplesIn = (help) => help.match(/(?<=^ {2})dmf .*/gm);
const wordsOf = (line) =>
  execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    .trim()
    .split('\n');

test('dmf --help names every command, and so does dmf help', async () => {
  const help = await helpOf('--help');
  for (const { name } of COMMANDS) expect(help).toContain(name);
  expect(await helpOf('help')).toBe(help);
});

test('help that cannot be written is a fault of the file, not of ours', async () => {
  vi.spyOn(process.stdout, 'write').mockImplementation((_, done) => done(new Error('ENOSPC')));
  const complaint = vi.spyOn(process.stderr, 'write').mockImplementation((_, done) => done());
  expect(await runProgram(['--help'])).toBe(3);
  expect(complaint.mock.lastCall[0]).toContain('Cannot write to stdout: ENOSPC');
});

describe.each(COMMANDS)('dmf $name', (command) => {
  const words = command.name.split(' ');

  test('has the same help however it is asked for', async () => {
    const help = await helpOf(...words, '--help');
    expect(help).toContain(`Usage: dmf ${command.name} `);
    expect(await helpOf(...words, '-h')).toBe(help);
    expect(await helpOf('help', ...words)).toBe(help);
  });

  test('takes the examples of its help', async () => {
    const action = vi.fn(async () => 0);
    vi.spyOn(command, 'load').mockResolvedValue({ action });
    // No other command may really run, either.
    for (const other of COMMANDS)
      if (other !== command) vi.spyOn(other, 'load').mockRejectedValue(other.name);
    for (const example of examplesIn(await helpOf(...words, '--help'))) {
      expect(await runProgram(wordsOf(example).slice(1)), example).toBe(0);
      const [, { execute = [] }] = action.mock.lastCall;
      expect(execute.flatMap((sql) => parse(sql).diagnostics)).toEqual([]);
    }
    expect(action).toHaveBeenCalledTimes(command.examples.length);
  });
});

test.for([
  ['--help', 0],
  ['parse checks.sql', 0],
  ['fmt --check checks.sql', 1],
  ['plan --dialect postgres', 0],
  ['metrics', 0],
  ['suggest users', 0],
  ['pipelines', 1],
  ['silence', 0],
  ['report', 0],
])('dmf %s into a closed pipe keeps its exit code', async ([line, exitCode]) => {
  const child = start(line.split(' '), { cwd: project() });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ stderr, code }).toEqual({ stderr: expect.not.stringMatching(/error|EPIPE/i), code: exitCode });
});

test.for([
  'run',
  'lint',
  'plan',
  'suggest orders --output orders.sql',
  'source freshness --project-dir dbt',
  'pipelines --metadata-table jobs',
  'trend --log-table lags',
])('Ctrl-C ends dmf %s while a server keeps it waiting, and nothing is kept', async (line) => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const cwd = project({ 'empty.yml': 'checks: [checks.sql]' });
  const db = `postgres://app@127.0.0.1:${server.address().port}/shop`;
  const child = start([...line.split(' '), '--config', 'empty.yml', '--db', db], { cwd });
  const finished = finish(child);
  await Promise.race([once(server, 'connection'), finished]);
  child.kill('SIGINT');
  const { stdout, stderr, code } = await finished;
  expect({ code, said: stdout + stderr }).toEqual({ code: 130, said: expect.stringMatching(/cancelled/i) });
  expect(['.dmf', 'orders.sql'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});
