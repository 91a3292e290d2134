import { once } from 'node:events';
import mysql from 'mysql2';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { changed } from '../support/network.js';
import { certificate, outcome } from './logins.js';
import { SERVERS } from './servers.js';

const CERTIFICATE = process.env.DMF_TEST_CERTIFICATE;
const [ENCRYPTED, PLAIN] = [/^Ssl_cipher,/, /^$/];

for (const server of SERVERS.filter(({ name }) => name !== 'postgres')) {
  describe.skipIf(!server.admin || !CERTIFICATE)(server.name, () => {
    beforeAll(() =>
      server.ask(server.admin, `${server.createUser('needs_tls', 'hush')}; ALTER USER needs_tls REQUIRE SSL`),
    );
    afterAll(() => server.ask(server.admin, 'DROP USER needs_tls'));
    const login = (parts) => outcome(changed(server.admin, parts), { sql: server.isEncrypted });

    it.each([
      ['127.0.0.1', 'ssl-mode=DISABLED&connect_timeout=0', PLAIN],
      ['127.0.0.1', 'ssl-mode=PREFERRED', ENCRYPTED],
      ['127.0.0.1', 'ssl-mode=REQUIRED', ENCRYPTED],
      ['127.0.0.1', 'sslMode=REQUIRED', ENCRYPTED],
      ['127.0.0.1', 'ssl_mode=required', ENCRYPTED],
      ['127.0.0.1', 'ssl-mode=VERIFY_CA', /self.signed.*Hint: .*sslrootcert=FILE/],
      ['127.0.0.1', 'ssl-mode=VERIFY_CA&ssl-ca=CERT', ENCRYPTED],
      ['127.0.0.1', 'ssl-ca=CERT', ENCRYPTED],
      ['127.0.0.1', 'ssl-mode=VERIFY_IDENTITY&ssl-ca=CERT', /does not match.*Hint: .*sslmode=verify-ca/],
      ['localhost', 'ssl-mode=VERIFY_IDENTITY&ssl_ca=CERT', ENCRYPTED],
      ['127.0.0.1', 'useSSL=false', PLAIN],
      ['127.0.0.1', 'useSSL=true&requireSSL=true&verifyServerCertificate=false', ENCRYPTED],
      ['127.0.0.1', 'useSSL=true&verifyServerCertificate=true', /self.signed/],
    ])('to %s, "%s" gives %s', async (hostname, query, expected) => {
      expect(await login({ hostname, search: query.replace('=CERT', `=${CERTIFICATE}`) })).toMatch(expected);
    });

    it.each(['', 'ssl-mode=REQUIRED&'])(
      '%sssl-ca refuses the certificate of another authority',
      async (mode) => {
        expect(await login({ search: `${mode}ssl-ca=${certificate().path}` })).toMatch(/self.signed/);
      },
    );

    it('does not leave a socket for TCP when TLS is asked for', async () => {
      expect(await login({ search: 'socket=/absent/socket&ssl-mode=REQUIRED' })).toContain('ENOENT');
    });

    it('hints at TLS to a login that needs it', async () => {
      const user = { username: 'needs_tls', password: 'hush' };
      expect(await login(user)).toMatch(/Access denied.*Hint: .*sslmode=require/);
      expect(await login({ ...user, search: `sslmode=verify-ca&sslrootcert=${CERTIFICATE}` })).toMatch(
        ENCRYPTED,
      );
    });
  });
}

it.each([
  ['', /insecure transport.*Hint: The server demands TLS.*sslmode=require/, 1],
  ['ssl-mode=REQUIRED', /does not support secure.*Hint/, 0],
])('a mock that has no TLS and demands it answers "%s" with %s', async (query, expected, logins) => {
  let heard = 0;
  const server = mysql.createServer((connection) => {
    connection
      .on('error', () => {})
      .serverHandshake({
        protocolVersion: 10,
        serverVersion: '8.4.0',
        connectionId: 1,
        statusFlags: 2,
        characterSet: 8,
        // The 4.1 protocol and its passwords.
        capabilityFlags: 0x8200,
        authCallback(_, answer) {
          heard++;
          const message =
            'Connections using insecure transport are prohibited while --require_secure_transport=ON.';
          answer(null, { code: 3159, message });
        },
      });
  });
  const listener = server.listen(0, '127.0.0.1')._server;
  await once(listener, 'listening');
  onTestFinished(() => server.close());
  expect(await outcome(`mysql://ann:hush@127.0.0.1:${listener.address().port}?${query}`)).toMatch(expected);
  expect(heard).toBe(logins);
});
