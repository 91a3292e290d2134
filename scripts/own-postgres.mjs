// A PostgreSQL server that its caller alone uses, and so may stop, start and time. It listens on loopback.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((one, other) => other - one) : [];

/** The folder of PostgreSQL's programs, if it is installed. */
export const POSTGRES_BIN = [
  ...versions.map((version) => join(DEBIAN, version, 'bin')),
  ...process.env.PATH.split(delimiter),
].find((folder) => existsSync(join(folder, 'initdb')));

/** PostgreSQL refuses to run as root, so root runs it as nobody. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

const run = (program, ...args) =>
  promisify(execFile)(join(POSTGRES_BIN, program), args, { cwd: tmpdir(), ...USER });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A folder that already holds its data is used as it is. */
export async function ownPostgres(folder = mkdtempSync(join(tmpdir(), 'dmf-postgres-'))) {
  chmodSync(folder, 0o777);
  const [data, port] = [join(folder, 'data'), await freePort()];
  const options = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off`;
  const start = () => run('pg_ctl', '-D', data, '-l', join(folder, 'log'), '-o', options, '-w', 'start');
  const stop = () => run('pg_ctl', '-D', data, '-m', 'fast', '-w', 'stop');
  if (!existsSync(data))
    await run('initdb', '-D', data, '-U', 'dmf', '-A', 'trust', '-E', 'UTF8', '--locale', 'C', '--no-sync');
  await start();
  return {
    url: `postgres://dmf@127.0.0.1:${port}/postgres`,
    start,
    stop,
    async remove() {
      await stop().catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
