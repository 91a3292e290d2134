import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { httpReceiver, smtpReceiver } from '../support/receivers.js';
import { alerterOf, DATABASE, down, email, KEY, pagerduty, result, slack, webhook } from './support.js';

const AT = Date.parse('2026-01-05T05:00:00Z');

const late = result('orders_load', 'fail', 'realtime', {
  owner: 'payments',
  ratio: 4,
  thresholds: 'WARN over 5m, CRITICAL over 7m 30s',
  message: 'No new data has arrived.',
});

/** Sends these runs, ten minutes apart, to one target of each service. */
async function sent(...runs) {
  const [pager, chat, hook, mail] = await Promise.all([
    httpReceiver(),
    httpReceiver(),
    httpReceiver(),
    smtpReceiver(),
  ]);
  const { alerter, seeAt } = alerterOf({
    page: [pagerduty(pager), slack(chat), webhook(hook), email(mail, 'data@example.com')],
  });
  for (const [index, results] of runs.entries()) await seeAt(AT + index * 600_000, results);
  expect(await alerter.flush(30)).toMatchObject({ problems: [], queued: 0 });
  return { events: pager.accepted, posts: chat.accepted, hooks: hook.accepted, mails: mail.mails };
}

it('says what is wrong, by how much, since when and whose it is', async () => {
  const { events, posts, hooks, mails } = await sent(
    [late],
    [{ ...late, status: 'pass', value: 1, message: null }],
  );
  const headline = 'CRITICAL orders_load: 20m (WARN over 5m, CRITICAL over 7m 30s)';
  const facts = 'Since 2026-01-05 05:00 UTC. Owner: payments. Tier: realtime.';
  const paragraph = `${headline}\n  No new data has arrived.\n  ${facts}\n  ${DATABASE}`;

  expect(events[0]).toMatchObject({
    routing_key: KEY,
    event_action: 'trigger',
    payload: { summary: `${headline}. ${facts}`, source: DATABASE, severity: 'critical' },
  });
  expect(events[1]).toEqual({ routing_key: KEY, event_action: 'resolve', dedup_key: events[0].dedup_key });
  expect(posts[0].text).toBe(paragraph);
  expect(posts[1].text).toMatch(/^RECOVERED orders_load: 1m .*\n {2}Lasted 10m from 2026-01-05 05:00 UTC\./);
  expect(mails[0]).toMatchObject({ headers: { subject: `dmf: ${headline}` }, text: `${paragraph}\n` });

  const documented = JSON.parse(/```json\n(.*?)```/s.exec(readFileSync('docs/alerts.md', 'utf8'))[1]);
  const alerts = [{ ...documented.alerts[0], id: 'id-orders_load' }];
  expect(hooks[0]).toEqual({ ...documented, alerts, id: expect.any(String), createdAt: expect.any(String) });
  expect(hooks[1].alerts).toMatchObject([{ event: 'recovered', status: 'pass', previousStatus: 'fail' }]);
});

it('says what an outage leaves unmeasured', async () => {
  const { posts } = await sent(
    [...'abcdefg'].map((name) => down(name, 'realtime', { owner: name < 'c' ? 'x' : 'y' })),
  );
  expect(posts[0].text.split('\n  ')).toEqual([
    `UNREACHABLE ${DATABASE}`,
    'Refused.',
    'Since 2026-01-05 05:00 UTC. Owner: x, y. Tier: realtime.',
    'Not measured: a, b, c, d, e and 2 more.',
  ]);
});

it('keeps mark-up, line breaks and quotes as text', async () => {
  const odd = '<!channel> <b>"ü" & *x*\r\nBcc: other@example.com';
  const { events, posts, hooks, mails } = await sent([
    result(odd, 'fail', 'realtime', { owner: odd, message: odd }),
  ]);
  const shown = '<!channel> <b>"ü" & *x*\\r\\nBcc: other@example.com';
  expect(posts[0].mrkdwn).toBe(false);
  expect(posts[0].text).toContain('&lt;!channel&gt; &lt;b&gt;"ü" &amp; *x*\\r\\nBcc');
  expect(posts[0].text).not.toMatch(/[<>\r]|^Bcc/m);
  expect(events[0].payload.summary).toContain(shown);
  expect(hooks[0].alerts[0]).toMatchObject({ name: odd, owner: odd, message: odd });
  expect(mails[0].to).toEqual(['data@example.com']);
  expect(mails[0].headers).toMatchObject({
    subject: `dmf: CRITICAL ${shown}: 20m`,
    'content-type': 'text/plain; charset=utf-8',
  });
  expect(mails[0].headers.bcc).toBeUndefined();
});

it("stays within each service's limits", async () => {
  const long = '😀&'.repeat(30_000);
  const huge = result(long, 'fail', 'realtime', { owner: long, message: long, ratio: 99 });
  const { events, posts, hooks } = await sent([
    huge,
    ...Array.from({ length: 40 }, (_, n) => result(`p${n}`, 'fail')),
  ]);
  expect(new Set(events.map((event) => event.dedup_key)).size).toBe(41);
  expect(events[0].dedup_key.length).toBeLessThanOrEqual(255);
  expect(events[0].payload.summary.length).toBeLessThanOrEqual(1024);
  expect(events[0].payload.summary.isWellFormed()).toBe(true);
  expect(Buffer.byteLength(JSON.stringify(events[0]))).toBeLessThan(512_000);
  expect(posts).toHaveLength(1);
  expect(posts[0].text.length).toBeLessThanOrEqual(4000);
  const [, more] = /And (\d+) more/.exec(posts[0].text);
  expect(posts[0].text.match(/^CRITICAL/gm).length + Number(more)).toBe(41);
  expect(hooks[0].alerts).toHaveLength(41);
});
