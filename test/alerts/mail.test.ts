import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { httpReceiver } from '../support/receivers.js';
import { alerterOf, email, result, skip, webhook } from './support.js';

const [ADA, BO] = ['ada@example.com', 'bo@example.com'];
const [fail, pass] = [result('a', 'fail'), result('a', 'pass')];

afterEach(() => vi.useRealTimers());

/** Pages two addresses, of which Bo's is answered with `server.code`. The clock stands still. */
async function pagingBoth(lists = {}) {
  vi.setSystemTime('2026-01-05T05:00:00Z');
  const server = { code: 451, mails: [] };
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo: ({ address }, _, done) =>
      done(
        address === BO && server.code ? Object.assign(new Error('No'), { responseCode: server.code }) : null,
      ),
    async onData(stream, { envelope }, done) {
      const [, label] = /^Subject: dmf: (\w+)/m.exec(await text(stream));
      server.mails.push(`${label} to ${envelope.rcptTo.map(({ address }) => address)}`);
      done();
    },
  }).on('error', () => {});
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => smtp.close());
  const url = `smtp://127.0.0.1:${smtp.server.address().port}`;
  const world = alerterOf({ page: [email({ url }, ADA, BO)], ...lists });
  return { ...world, server };
}

it('tries again after a 451 for one of two addresses, for that address only', async () => {
  const { server, see, deliver } = await pagingBoth();
  await see(fail);
  expect(await deliver()).toMatchObject({ queued: 1, problems: [expect.stringContaining(BO)] });
  skip(1);
  expect((await deliver()).queued).toBe(1);
  server.code = undefined;
  skip(2);
  expect(await deliver()).toMatchObject({ queued: 0, problems: [] });
  expect(server.mails).toEqual([`CRITICAL to ${ADA}`, `CRITICAL to ${BO}`]);
});

it('lets an address that is put off hold up no later mail to the others', async () => {
  const { server, see, deliver } = await pagingBoth();
  await see(fail);
  await see(pass);
  expect(await deliver()).toMatchObject({ queued: 2, problems: [expect.stringMatching(/^2 messages wait/)] });
  expect(server.mails.splice(0)).toEqual([`CRITICAL to ${ADA}`, `RECOVERED to ${ADA}`]);
  server.code = undefined;
  skip(1);
  await deliver();
  expect(server.mails).toEqual([`CRITICAL to ${BO}`, `RECOVERED to ${BO}`]);
});

it('still tells the others of the recovery when that address is then refused', async () => {
  const channel = await httpReceiver();
  const { server, see, deliver } = await pagingBoth({ channel: [webhook(channel)] });
  await see(fail);
  await deliver();
  server.code = 550;
  skip(1);
  expect(await deliver()).toMatchObject({ queued: 0, problems: [expect.stringContaining('SMTP 550')] });
  await see(pass);
  await deliver();
  expect([server.mails, channel.requests]).toEqual([[`CRITICAL to ${ADA}`, `RECOVERED to ${ADA}`], []]);
});
