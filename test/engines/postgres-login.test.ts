import { once } from 'node:events';
import {
  appendFileSync,
  chmodSync,
  chownSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ownPostgres, POSTGRES_BIN } from '../../scripts/own-postgres.mjs';
import { createRunner } from '../../src/index.js';
import { dmf } from '../cli/dmf.js';
import { closedPort, silentServer } from '../support/network.js';
import { ask } from '../support/postgres.js';
import { serverUrl } from '../support/servers.js';
import { native } from '../support/session.js';
import { certificate, HAS_OPENSSL, NEVER, OPTIONS, outcome, scratchFolder, targetOf } from './logins.js';

const int = (value) => Buffer.from(new Int32Array([value]).buffer).reverse();
const message = (type, ...parts) => {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from(type), int(body.length + 4), body]);
};
const [CLEAR, MD5] = [message('R', int(3)), message('R', int(5), 'salt')];
const SCRAM = message('R', int(10), 'SCRAM-SHA-256\0\0');
const SCRAM_PLUS = message('R', int(10), 'SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0\0');
const READY = message('Z', 'I');
const WELCOME = Buffer.concat([message('R', int(0)), READY]);
const SSL_REQUEST = 80_877_103;

/** Gives the answers in turn, and keeps all that the client says after its first message. */
async function mock(answers, tls) {
  const heard = [];
  const converse = (socket, turn = 0) =>
    socket
      .on('error', () => {})
      .on('data', (data) => {
        if (data.length === 8 && data.readInt32BE(4) === SSL_REQUEST) {
          socket.write(tls ? 'S' : 'N');
          if (tls) converse(new TLSSocket(socket, { isServer: true, ...tls }));
          return;
        }
        if (turn > 0) heard.push(data.toString('latin1'));
        socket.write(answers[turn++] ?? '');
      });
  const server = createServer(converse).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve));
  onTestFinished(close);
  return {
    url: `postgres://ann:hush@127.0.0.1:${server.address().port}/d`,
    heard: () => close().then(() => heard),
  };
}

describe.skipIf(!HAS_OPENSSL)('channel_binding=require sends nothing', () => {
  it.each([
    ['in clear text', CLEAR, true],
    ['in clear text', CLEAR, false],
    ['MD5', MD5, true],
    ['SCRAM without it', SCRAM, true],
    ['no TLS', SCRAM_PLUS, false],
    ['no authentication', WELCOME, true],
    ['no authentication', READY, true],
  ])('when the fault is "%s": %#', async (words, request, hasTls) => {
    const { url, heard } = await mock([request], hasTls && certificate());
    const expected = new RegExp(`channel_binding=require is set, but .*${words}`);
    expect(await outcome(`${url}?channel_binding=require`)).toMatch(expected);
    expect(await outcome(url, { env: { PGCHANNELBINDING: 'require' } })).toMatch(expected);
    expect(await heard()).toEqual([]);
  });

  it.each([
    ['did not finish SCRAM', WELCOME],
    ['in clear text', CLEAR],
  ])('but its greeting to a server that breaks SCRAM off: %s', async (words, next) => {
    const { url, heard } = await mock([SCRAM_PLUS, next], certificate());
    expect(await outcome(`${url}?channel_binding=require`)).toContain(words);
    expect(await heard()).toEqual([expect.stringContaining('p=tls-server-end-point')]);
  });

  it('although without it the same server gets the password', async () => {
    const { url, heard } = await mock([CLEAR, WELCOME]);
    expect(await outcome(url)).toBe('connected');
    expect((await heard())[0]).toContain('hush');
  });
});

it('PGCONNECT_TIMEOUT ends the wait for a silent server', async () => {
  const url = `postgres://127.0.0.1:${(await silentServer()).port}/d`;
  const start = performance.now();
  expect(await outcome(url, { env: { PGCONNECT_TIMEOUT: '1' } })).toContain('timeout');
  expect(performance.now() - start).toBeLessThan(9000);
});

it.skipIf(!serverUrl('pgbouncer'))("Prisma's URL passes through PgBouncer", async () => {
  const url = `${serverUrl('pgbouncer')}?pgbouncer=true&schema=public&target_session_attrs=read-write`;
  expect(await outcome(url, { sql: 'SELECT current_schema' })).toBe('public');
});

describe.skipIf(!HAS_OPENSSL || !POSTGRES_BIN)('a PostgreSQL of our own', () => {
  const TLS = 'SELECT coalesce(version, $$plain$$) FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
  const PORT = 'SELECT inet_server_port()';
  let [folder, primary, standby, port, standbyPort, ca] = [];
  const at = (user, query = '', host = 'localhost') =>
    `postgres://${user}:hush@${host}:${port}/postgres?${query.replace('CERT', ca)}`;

  beforeAll(async () => {
    const other = mkdtempSync(join(tmpdir(), 'dmf-postgres-'));
    folder = mkdtempSync(join(tmpdir(), 'dmf-postgres-'));
    [primary, standby] = await Promise.all([ownPostgres(folder), ownPostgres(other)]);
    [port, standbyPort] = [primary, standby].map(({ url }) => new URL(url).port);
    await ask(
      primary.url,
      `CREATE ROLE scram LOGIN PASSWORD 'hush'; CREATE ROLE clear LOGIN PASSWORD 'hush';
      CREATE ROLE secure LOGIN; CREATE ROLE holder LOGIN;
      SET password_encryption = md5; CREATE ROLE hashed LOGIN PASSWORD 'hush'`,
    );
    await Promise.all([primary.stop(), standby.stop()]);

    const data = join(folder, 'data');
    ca = certificate(folder).path;
    certificate(folder, 'holder');
    const { uid, gid } = statSync(data);
    chownSync(join(folder, 'localhost.key'), uid, gid);
    chmodSync(join(folder, 'localhost.key'), 0o600);
    appendFileSync(
      join(data, 'postgresql.conf'),
      `ssl = on\nssl_cert_file = '../localhost.crt'\nssl_key_file = '../localhost.key'\nssl_ca_file = '../holder.crt'\n`,
    );
    const rules = [
      'host all dmf all trust',
      'host all scram all scram-sha-256',
      'host all hashed all md5',
      'host all clear all password',
      'hostssl all secure all trust',
      'hostssl all holder all cert',
    ];
    writeFileSync(join(data, 'pg_hba.conf'), rules.join('\n'));
    writeFileSync(join(other, 'data', 'standby.signal'), '');
    await Promise.all([primary.start(), standby.start()]);
  });
  afterAll(() => Promise.all([primary?.remove(), standby?.remove()]));

  it.each([
    ['scram', 'channel_binding=require', /^TLS/],
    ['scram', 'channel_binding=require&sslrootcert=CERT&connect_timeout=0', /^TLS/],
    ['scram', 'channel_binding=require&sslmode=disable', /has no TLS/],
    ['scram', 'channel_binding=prefer&sslmode=disable', /^plain$/],
    ['clear', 'channel_binding=prefer', /^TLS/],
    ['clear', 'channel_binding=require', /in clear text/],
    ['hashed', 'channel_binding=require', /MD5/],
    ['dmf', 'channel_binding=require', /no authentication/],
    ['scram', 'require_auth=scram-sha-256', /^plain$/],
    ['hashed', 'require_auth=md5,scram-sha-256', /^plain$/],
    ['dmf', 'require_auth=!password', /^plain$/],
    ['clear', 'require_auth=!password', /require_auth.*in clear text/],
    ['scram', 'require_auth=none', /require_auth.*SCRAM/],
    ['dmf', 'require_auth=scram-sha-256', /require_auth.*no authentication/],
    ['secure', '', /Hint: .*sslmode=require/],
    ['secure', 'sslmode=require', /Hint: .*sslrootcert=FILE/],
    ['secure', 'sslmode=require&sslrootcert=CERT', /^TLS/],
  ])('%s with "%s" gives %s', async (user, query, expected) => {
    expect(await outcome(at(user, query), { sql: TLS })).toMatch(expected);
  });

  it.each([
    [{ PGSSLMODE: 'verify-full' }, 'localhost', '', /self.signed/],
    [{ PGSSLMODE: 'verify-full', PGSSLROOTCERT: 'CERT' }, 'localhost', '', /^TLS/],
    [{ PGSSLMODE: 'verify-full', PGSSLROOTCERT: 'CERT' }, '127.0.0.1', '', /Hint: .*verify-ca/],
    [{ PGSSLMODE: 'verify-ca', PGSSLROOTCERT: 'CERT' }, '127.0.0.1', '', /^TLS/],
    [{ PGSSLMODE: 'require' }, '127.0.0.1', '', /^TLS/],
    [{ PGREQUIRESSL: '1' }, '127.0.0.1', '', /^TLS/],
    [{ PGSSLROOTCERT: 'system' }, 'localhost', '', /self.signed/],
    [{ PGSSLMODE: 'verify-full' }, 'localhost', 'sslmode=disable', /^plain$/],
    [{ PGSSLMODE: 'disable' }, 'localhost', 'sslrootcert=CERT', /^TLS/],
    [{ PGSSLMODE: 'require', PGSSLMAXPROTOCOLVERSION: 'TLSv1.2' }, 'localhost', '', /^TLSv1.2$/],
    [{ PGSSLCERT: '/nowhere', PGSSLKEY: '/nowhere', PGSSLCRL: '/nowhere' }, 'localhost', '', /^TLS/],
    [{ PGSSLKEY: '/nowhere', PGSSLCRL: '/nowhere' }, 'localhost', 'sslrootcert=CERT', /^TLS/],
    [{ PGSSLKEY: '/nowhere', PGSSLCERT: 'CERT' }, 'localhost', '', /^TLS/],
    [{ PGSSLMODE: 'require', PGSSLKEY: '/nowhere', PGSSLCERT: 'CERT' }, 'localhost', '', /read sslkey/],
    [{ PGSSLROOTCERT: '/nowhere' }, 'localhost', '', /^TLS/],
    [{ PGSSLROOTCERT: '/nowhere', PGSSLMODE: 'require' }, 'localhost', '', /^TLS/],
    [{ PGSSLROOTCERT: '/nowhere', PGSSLMODE: 'verify-ca' }, 'localhost', '', /read sslrootcert/],
    [{ PGSSLROOTCERT: '/nowhere' }, 'localhost', 'sslmode=verify-full', /read sslrootcert/],
    [{ PGSSLROOTCERT: '/nowhere' }, 'localhost', 'sslmode=require', /self.signed/],
    [{ PGSSLROOTCERT: '/nowhere' }, 'localhost', 'sslrootcert=/nowhere', /read sslrootcert/],
    [{ PGSSLSNI: '0', PGSSLCRLDIR: 'crls', PGREQUIREPEER: 'x' }, 'localhost', '', /^plain$/],
    [{ PGCONNECT_TIMEOUT: '-1' }, 'localhost', '', /^plain$/],
    [{}, 'localhost', 'ssl=true&sslmode=disable', /^plain$/],
    [{}, 'localhost', 'ssl=true&sslmode=prefer', /^TLS/],
    [{}, 'localhost', 'sslmode=disable&ssl=true', /^TLS/],
    [{ PGREQUIREAUTH: 'md5' }, 'localhost', '', /require_auth/],
    [{ PGHOSTADDR: '127.0.0.1' }, 'localhost', 'sslrootcert=CERT', /^TLS/],
    [{ PGHOSTADDR: '127.0.0.1' }, 'db.invalid', 'sslrootcert=CERT', /db.invalid. is not cert/],
    [{ PGHOSTADDR: '127.0.0.1' }, 'db.invalid', '', /^plain$/],
    [{ PGTARGETSESSIONATTRS: 'standby' }, 'localhost', '', /is not standby/],
  ])('%j to %s with "%s" gives %s', async (variables, host, query, expected) => {
    const env = JSON.parse(JSON.stringify(variables).replace('CERT"}', `${ca}"}`));
    expect(await outcome(at('scram', query, host), { env, sql: TLS })).toMatch(expected);
  });

  it('PGSSLMODE=require checks the authority in the home folder', async () => {
    const env = { PGSSLMODE: 'require', HOME: scratchFolder() };
    mkdirSync(join(env.HOME, '.postgresql'));
    const root = join(env.HOME, '.postgresql', 'root.crt');
    copyFileSync(certificate().path, root);
    expect(await outcome(at('scram'), { env })).toMatch(/self.signed/);
    copyFileSync(ca, root);
    expect(await outcome(at('scram'), { env })).toBe('connected');
  });

  it('PGSERVICE gives a whole login', async () => {
    const env = { PGSERVICE: 'shop', PGSERVICEFILE: join(scratchFolder(), 'services') };
    const login = `host=localhost\nport=${port}\ndbname=postgres\nuser=scram\npassword=hush`;
    writeFileSync(env.PGSERVICEFILE, `[shop]\n${login}\nsslmode=verify-full\nsslrootcert=${ca}`);
    expect(await outcome('postgres://', { env, sql: TLS })).toMatch(/^TLS/);
  });

  it('PGSSLCERT and PGSSLKEY log in, unless PGSSLCERTMODE withholds them', async () => {
    const env = { PGSSLCERT: join(folder, 'holder.crt'), PGSSLKEY: join(folder, 'holder.key') };
    expect(await outcome(at('holder'), { env, sql: 'SELECT user' })).toBe('holder');
    const withheld = { ...env, PGSSLMODE: 'require', PGSSLCERTMODE: 'disable' };
    expect(await outcome(at('holder'), { env: withheld })).toMatch(/requires a valid client certificate/);
  });

  it('the command takes a whole login from the environment', async () => {
    const PGPASSFILE = join(scratchFolder(), 'pgpass');
    writeFileSync(PGPASSFILE, `localhost:${port}:template1:scram:hush\n`, { mode: 0o600 });
    const env = {
      PGHOST: 'localhost',
      PGPORT: port,
      PGDATABASE: 'template1',
      PGUSER: 'scram',
      PGSSLMODE: 'verify-full',
      PGSSLROOTCERT: ca,
      PGCHANNELBINDING: 'require',
      PGAPPNAME: 'audit',
      PGOPTIONS: '-c work_mem=7MB',
      PGTZ: 'Asia/Tokyo',
    };
    const settings = ['application_name', 'work_mem', 'timezone'].map((name) => `current_setting('${name}')`);
    const sql = native(`SELECT concat_ws(' ', user, current_database(), ${settings}, (${TLS}))`);
    for (const secret of [{ PGPASSFILE }, { PGPASSWORD: 'hush' }]) {
      const { stdout } = await dmf(['run', '--db', 'postgres://', '-e', sql], { env: { ...env, ...secret } });
      expect(stdout).toContain('scram template1 audit 7MB Asia/Tokyo TLS');
    }
  });

  it("the command's report shows the hint", async () => {
    const check = 'ALTER TABLE t ADD DATA METRIC FUNCTION ROW_COUNT ON ()';
    const { stdout, stderr, code } = await dmf(['run', '--db', at('secure'), '-e', check]);
    expect([code, stdout + stderr]).toEqual([3, expect.stringContaining('sslmode=require')]);
  });

  it('the API reads PGPASSWORD, and lets no variable choose the server or TLS', async () => {
    const env = { PGPASSWORD: 'hush', PGSSLMODE: 'verify-full', PGSERVICE: 'other' };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const runner = await createRunner({ db: at('scram').replace(':hush', '') });
    onTestFinished(() => runner.close());
    expect((await runner.run(native(TLS))).queries[0].rows).toEqual([['plain']]);
  });

  const among = (ports, kind) =>
    `postgres://dmf@${ports.map((one) => `127.0.0.1:${one}`)}/postgres?target_session_attrs=${kind}`;

  it.each([
    ['read-write', false],
    ['primary', false],
    ['read-only', true],
    ['standby', true],
    ['prefer-standby', true],
  ])('target_session_attrs=%s finds its server in any order', async (kind, isStandby) => {
    const [right, wrong] = isStandby ? [standbyPort, port] : [port, standbyPort];
    expect(await outcome(among([await closedPort(), wrong, right], kind), { sql: PORT })).toBe(right);
    expect(await outcome(among([right, wrong], kind), { sql: PORT })).toBe(right);
    expect(await outcome(among([wrong], kind), { sql: PORT })).toContain(
      kind === 'prefer-standby' ? wrong : `is not ${kind}`,
    );
  });

  it('a server without TLS is refused by require, and taken by prefer', async () => {
    expect(await outcome(standby.url, { env: { PGSSLMODE: 'require' } })).toMatch(
      /does not support SSL.*Hint/,
    );
    expect(await outcome(standby.url, { env: { PGSSLMODE: 'prefer' }, sql: TLS })).toBe('plain');
  });

  it('an open connection moves to the next server when its own stops', async () => {
    const driver = await (await targetOf(among([standbyPort, port], 'any'))).open(OPTIONS);
    onTestFinished(() => driver.close());
    expect((await driver.read(PORT, NEVER)).rows).toEqual([[standbyPort]]);
    await standby.stop();
    onTestFinished(() => standby.start());
    expect((await driver.read(PORT, NEVER)).rows).toEqual([[port]]);
  });
});
