import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { exitCodeOf } from '../../src/core/report.js';
import { changed, closedPort, proxyTo, silentServer } from '../support/network.js';
import { add, native, open, runOnce } from '../support/session.js';
import { SERVERS } from './servers.js';

const ELSEWHERE = add("'examples/data/airports.csv'", 'ROW_COUNT ON () EXPECTATION some (VALUE > 0)');
const CERTIFICATE = process.env.DMF_TEST_CERTIFICATE;
const PATIENTLY = { timeout: 15_000, interval: 50 };

for (const server of SERVERS) {
  describe.skipIf(!server.admin)(server.name, () => {
    let db;
    beforeAll(async () => {
      db = await server.freshDatabase('manners');
      await server.ask(db, `CREATE TABLE t AS SELECT 1 AS a; ${server.slowView}`);
    });

    const running = () => server.ask(db, server.running);
    const started = () => vi.waitUntil(async () => (await running())[0]?.[0], PATIENTLY);
    const stopped = () => vi.waitFor(async () => expect(await running()).toEqual([]), PATIENTLY);
    const run = (table, options, runOptions) =>
      runOnce(add(table, 'SUM ON (a)') + ELSEWHERE, { db, ...options }, runOptions);

    function expectOneLine(report, cause) {
      expect(report.checks.map(({ status }) => status)).toEqual(['error', 'pass']);
      expect(report.checks[0].message).toMatch(/^Connection default \(\w+:\/\/[\w.]+:\d+\/manners\): .*$/);
      expect(report.checks[0].message).toMatch(cause);
      expect(JSON.stringify(report)).not.toMatch(/dmf-test|not-the-password/);
      expect(exitCodeOf(report)).toBe(3);
    }

    describe('says in one line, and lets other connections finish, when', () => {
      it('the password is wrong', async () => {
        expectOneLine(
          await run('t', { db: changed(db, { password: 'not-the-password' }) }),
          /authentication failed|Access denied/,
        );
      });

      it('the port is closed', async () => {
        expectOneLine(await run('t', { db: changed(db, { port: await closedPort() }) }), /ECONNREFUSED/);
      });

      it('the server never answers', async () => {
        const { port } = await silentServer();
        expectOneLine(
          await run('t', { db: changed(db, { port, search: 'connect_timeout=1' }) }),
          /timeout|ETIMEDOUT/,
        );
      });

      it('the server vanishes in mid-query', async () => {
        const proxy = await proxyTo(db);
        const report = run('slow', { db: changed(db, { port: proxy.port }) });
        const id = await started();
        proxy.stop();
        expectOneLine(await report, /connection was lost/);
        await server.ask(db, server.terminate(id)).catch(() => {});
        await stopped();
      });

      it('the server ends the session in mid-query', async () => {
        const report = run('slow');
        await server.ask(db, server.terminate(await started()));
        expectOneLine(await report, /connection was lost/);
        await stopped();
      });

      it('a query times out', async () => {
        const report = await runOnce(add('slow', 'SUM ON (a)') + ELSEWHERE, { db, timeout: 2 });
        expectOneLine(report, /timed out after 2 s/);
        await stopped();
      });

      it('a table stays locked', async () => {
        onTestFinished(await server.lock(db, 't'));
        expectOneLine(await run('t'), /locked for 5 seconds/);
      });
    });

    it('stops the query on the server when the run is cancelled, and works again after', async () => {
      const runner = await open({ db });
      onTestFinished(() => runner.close());
      const controller = new AbortController();
      const report = runner.run(add('slow', 'SUM ON (a)'), { signal: controller.signal });
      await started();
      controller.abort();
      expect((await report).checks).toMatchObject([{ status: 'error', message: 'The run was cancelled.' }]);
      await stopped();
      expect((await runner.run(add('t', 'SUM ON (a)'))).checks[0].value).toBe(1);
    });

    it('opens no more connections than it may', async () => {
      await vi.waitFor(async () => expect(await server.ask(db, server.sessions)).toEqual([]), PATIENTLY);
      const runner = await open({ db, threads: 2 });
      onTestFinished(() => runner.close());
      await runner.run(
        Array.from({ length: 20 }, (_, index) =>
          add('t', `ROW_COUNT ON () FILTER (a > ${index}) WITHIN GROUP (a)`),
        ).join(''),
      );
      expect(await server.ask(db, server.sessions)).toHaveLength(2);
    });

    it('takes a password of special characters, raw or encoded', async () => {
      const password = 'p@ss:w/or?d#1 %z&=é';
      await server.ask(db, server.createUser('odd_password', password));
      for (const written of [password, encodeURIComponent(password)]) {
        const url = db.replace(/\/\/.*@/, () => `//odd_password:${written}@`);
        expect((await run('t', { db: url })).checks[0]).toMatchObject({ value: 1, message: null });
      }
    });

    it.skipIf(!CERTIFICATE).each([
      ['localhost', '', 0],
      ['localhost', 'sslmode=require', /self.signed/],
      ['localhost', `sslmode=require&sslrootcert=${CERTIFICATE}`, 1],
      ['127.0.0.1', `sslrootcert=${CERTIFICATE}`, /does not match/],
      ['127.0.0.1', `sslmode=verify-ca&sslrootcert=${CERTIFICATE}`, 1],
      ['127.0.0.1', 'sslmode=no-verify', 1],
      ['127.0.0.1', 'sslmode=prefer', 1],
    ])('with TLS to %s, "%s" gives %s', async (hostname, search, expected) => {
      const { queries, diagnostics } = await runOnce(native(server.isEncrypted), {
        db: changed(db, { hostname, search }),
      });
      expect(queries[0]?.rows.length ?? diagnostics[0].message).toEqual(
        expected instanceof RegExp ? expect.stringMatching(expected) : expected,
      );
    });
  });
}
