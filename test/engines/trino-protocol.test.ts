import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { exitCodeOf } from '../../src/core/report.js';
import { trino } from '../../src/dialects/trino/index.js';
import { closedPort, silentServer } from '../support/network.js';
import { add, runOnce } from '../support/session.js';
import { certificate, HAS_OPENSSL, outcome } from './logins.js';

const ELSEWHERE = add("'examples/data/airports.csv'", 'ROW_COUNT ON () EXPECTATION some (VALUE > 0)');
const SECRET = 'not-the-password';

const json = (page) => (response) => response.end(JSON.stringify(page));
const status =
  (code, headers = {}, body = '') =>
  (response) =>
    response.writeHead(code, headers).end(body);
const queued = (origin = 'http://127.0.0.1:1') => json({ nextUri: `${origin}/v1/statement/next?slug=x` });
const finished = (...row) =>
  json({ columns: [{ name: 'a', type: 'bigint' }], data: [row], stats: { state: 'FINISHED' } });
const failed = (errorName, message) => json({ error: { errorName, message }, stats: { state: 'FAILED' } });

/** Gives the answers in turn, and the last one from then on. */
async function coordinator(answers, tls?) {
  const requests = [];
  const server = (tls ? https.createServer(tls) : http.createServer()).on('request', (request, response) => {
    if (request.url === '/v1/info') return response.end();
    requests.push(request.resume());
    (answers[requests.length - 1] ?? answers.at(-1))(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { address: `127.0.0.1:${server.address().port}`, port: server.address().port, requests };
}

async function connect(url, threads = 1) {
  const driver = await trino.target(url).open({ threads, timeout: 30, isWritable: false });
  onTestFinished(() => driver.close());
  return async (sql = 'SELECT 1', signal = new AbortController().signal) =>
    (await driver.read(sql, signal)).rows;
}

const read = async (url) => (await connect(url))();

describe('a Trino URL', () => {
  it.each([
    ['trino://', 'trino://localhost:8080'],
    ['trino://ann@lake/Hive/sales', 'trino://lake:8080/hive'],
    ['trino://ann:p@ss/word@lake/hive', 'trino://lake:443/hive'],
    ['trino://lake?accessToken=t', 'trino://lake:443'],
    ['trino://[::1]/hive?SSL=true', 'trino://[::1]:443/hive'],
  ])('%s means %s', (url, description) => expect(trino.target(url).description).toBe(description));

  it.each([
    ['trino://ann:pw@lake?sslmode=prefer', /cannot negotiate TLS/],
    ['trino://ann:pw@lake?access_token=t', /not both/],
    ['trino://lake/a/b/c', /catalog\/schema/],
  ])('%s is refused', (url, message) => expect(() => trino.target(url)).toThrow(message));
});

describe('the Trino driver', () => {
  it('says who it is, and how long a query may run', async () => {
    const { address, requests } = await coordinator([finished(1)]);
    await read(`trino://ann:p@ss:é@${address}/hive/sales?sslmode=disable&client_tags=a,b`);
    expect(requests[0].headers).toMatchObject({
      authorization: `Basic ${Buffer.from('ann:p@ss:é').toString('base64')}`,
      'x-trino-user': 'ann',
      'x-trino-source': 'opendmf',
      'x-trino-catalog': 'hive',
      'x-trino-schema': 'sales',
      'x-trino-client-tags': 'a,b',
      'x-trino-session': 'query_max_run_time=31s',
    });
  });

  it.each([`ann:${SECRET}@HOST`, `HOST?access_token=${SECRET}`])(
    'sends no secret over HTTP: %s',
    async (url) => {
      const { address, requests } = await coordinator([finished(1)]);
      await expect(read(`trino://${url.replace('HOST', address)}`)).rejects.toThrow(/does not speak TLS/);
      expect(requests).toEqual([]);
    },
  );

  it('stays on its own server, wherever nextUri or a redirect points', async () => {
    const other = await coordinator([finished(2)]);
    const origin = `http://${other.address}`;
    const own = await coordinator([queued(origin), finished(1), status(307, { location: origin })]);
    expect(await read(`trino://${own.address}`)).toEqual([['1']]);
    expect(own.requests[1].url).toBe('/v1/statement/next?slug=x');
    await expect(read(`trino://${own.address}`)).rejects.toThrow(/HTTP 307/);
    expect(other.requests).toEqual([]);
  });

  it('asks again while a gateway is busy, or has closed an idle connection', async () => {
    const hangUp = (response) => response.destroy();
    const busy = [status(429, { 'retry-after': '0' }), status(502), status(504)];
    const { address } = await coordinator([hangUp, status(503), queued(), ...busy, finished(1)]);
    expect(await read(`trino://${address}`)).toEqual([['1']]);
  });

  it('cancels at the latest nextUri', async () => {
    const controller = new AbortController();
    const abort = () => controller.abort(new Error('stop'));
    const { address, requests } = await coordinator([queued(), abort, status(204)]);
    await expect((await connect(`trino://${address}`))('SELECT 1', controller.signal)).rejects.toThrow(
      'stop',
    );
    expect(requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'DELETE']);
    expect(requests[2].url).toBe('/v1/statement/next?slug=x');
  });

  it('opens no more connections than it may', async () => {
    const { address, requests } = await coordinator([finished(1)]);
    const query = await connect(`trino://${address}`, 2);
    await Promise.all(Array.from({ length: 10 }, () => query()));
    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(2);
  });

  it('adds the wait in the queue to the clock', async () => {
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => clock.mockRestore());
    const aMinuteLater = (response) => {
      clock.mockReturnValue(60_000);
      finished(1_000_000, 'hive', null)(response);
    };
    const { address } = await coordinator([queued(), aMinuteLater]);
    const query = await connect(`trino://${address}`);
    expect(await query(trino.catalogue.session)).toEqual([['61000000', 'hive', null]]);
  });
});

describe('a fault of Trino is one line, and other connections finish, when', () => {
  async function expectOneLine(port, cause) {
    const db = `trino://ann:${SECRET}@127.0.0.1:${port}/hive/sales?sslmode=disable&connect_timeout=2`;
    const report = await runOnce(add('t', 'ROW_COUNT ON ()') + ELSEWHERE, { db });
    expect(report.checks.map(({ status }) => status)).toEqual(['error', 'pass']);
    expect(report.checks[0].message).toMatch(/^Connection default \(trino:\/\/127.0.0.1:\d+\/hive\): .*$/);
    expect(report.checks[0].message).toMatch(cause);
    expect(JSON.stringify(report)).not.toContain(SECRET);
    expect(exitCodeOf(report)).toBe(3);
  }

  const plain = { 'content-type': 'text/plain' };
  const cutShort = (response) => response.write('{"data":[[1]', () => response.destroy());

  it.each([
    ['the password is wrong', [status(401, plain, 'Invalid credentials')], /login was refused.*Invalid cred/],
    [
      'a proxy repeats the password',
      [status(403, plain, `no ann:${SECRET}`)],
      /login was refused.*Forbidden/,
    ],
    ['a gateway stays busy', [status(503)], /HTTP 503/],
    ['a gateway asks for a long wait', [status(429, { 'retry-after': '3600' })], /HTTP 429/],
    ['the server vanishes in mid-answer', [queued(), cutShort], /connection was lost/],
    ['the cluster shuts down', [queued(), failed('SERVER_SHUTTING_DOWN', 'Going\n down')], /Going down/],
    ["the server's time limit is hit", [failed('EXCEEDED_TIME_LIMIT', 'Too long')], /Too long/],
    ['a web page answers', [status(200, {}, '<html>')], /not a result from Trino/],
    ['the pages end early', [queued(), json({ stats: { state: 'RUNNING' } })], /not a result from Trino/],
  ])('%s', async (_, answers, cause) => expectOneLine((await coordinator(answers)).port, cause));

  it('the port is closed', async () => expectOneLine(await closedPort(), /ECONNREFUSED/));
  it('the server never answers', async () => expectOneLine((await silentServer()).port, /no answer in 2 s/));
});

it.each([
  [403, { 'content-type': 'text/plain' }, 'Authentication over HTTP is not enabled'],
  [401, { 'content-type': 'text/plain' }, 'Password not allowed for insecure authentication'],
  [400, {}, '<html>The plain HTTP request was sent to HTTPS port</html>'],
  [308, { location: 'https://127.0.0.1:1/v1/statement' }, ''],
])('HTTP %i from a server that demands TLS gets a hint', async (...answer) => {
  const { address } = await coordinator([status(...answer)]);
  expect(await outcome(`trino://${address}`, { sql: 'SELECT 1' })).toMatch(
    /demands TLS.*Hint: .*sslmode=require/,
  );
});

describe.skipIf(!HAS_OPENSSL)('TLS to Trino', () => {
  it.each([
    ['localhost', '', /Hint: .*sslmode=require/],
    ['localhost', 'SSL=true', /self.signed.*Hint: .*sslrootcert=FILE/],
    ['127.0.0.1', 'sslrootcert=CERT', /does not match.*Hint: .*sslmode=verify-ca/],
  ])('hints at the option for %s with "%s"', async (host, options, expected) => {
    const { path, ...tls } = certificate();
    const { port } = await coordinator([finished(1)], tls);
    expect(await outcome(`trino://${host}:${port}?${options.replace('CERT', path)}`)).toMatch(expected);
  });

  async function login(host, options) {
    const { path: cert, ...tls } = certificate();
    const { port, requests } = await coordinator([finished(1)], tls);
    await read(`trino://${host}:${port}?access_token=token&${options.replace('CERT', cert)}`);
    return requests[0].headers.authorization;
  }

  it.each([
    ['localhost', '', /self.signed/],
    ['127.0.0.1', 'sslrootcert=CERT', /does not match/],
  ])('refuses %s with "%s"', (host, options, cause) => expect(login(host, options)).rejects.toThrow(cause));

  it.each([
    ['localhost', 'sslrootcert=CERT'],
    ['127.0.0.1', 'sslmode=verify-ca&sslrootcert=CERT'],
    ['127.0.0.1', 'sslmode=no-verify'],
    ['127.0.0.1', 'SSL=true&SSLVerification=NONE&connect_timeout=0'],
    ['127.0.0.1', 'SSL=true&SSLVerification=CA&sslrootcert=CERT'],
  ])('accepts %s with "%s"', (host, options) => expect(login(host, options)).resolves.toBe('Bearer token'));
});
