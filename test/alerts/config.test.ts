import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadSettings } from '../../src/config/load.js';
import { folderWith } from '../config/folder.js';

async function read(section) {
  const config = join(folderWith({ 'dmf.yml': `alerts: { ${section} }` }), 'dmf.yml');
  return (await loadSettings({ config }, {})).alerts();
}

it('has no targets and a digest at 08:00 UTC, unless told otherwise', async () => {
  const digestAt = { pattern: '0 8 * * *', zone: 'UTC' };
  expect((await loadSettings({}, {})).alerts()).toEqual({ targets: [], routes: [], digestAt });
});

it('reads each kind of target', async () => {
  const { targets, digestAt } =
    await read(`digest_at: 30 7 * * MON-FRI Asia/Tokyo, page: [{ pagerduty: key }],
    digest: [{ email: "a@example.com, b@example.com", smtp: "smtps://mail.example.com", owner: payments }]`);
  expect(digestAt).toEqual({ pattern: '30 7 * * MON-FRI', zone: 'Asia/Tokyo' });
  expect(targets).toMatchObject([
    { level: 'page', service: 'pagerduty', key: 'key', url: 'https://events.pagerduty.com/v2/enqueue' },
    { level: 'digest', to: ['a@example.com', 'b@example.com'], from: 'a@example.com', owner: 'payments' },
  ]);
});

it.each([
  ['page: [{ owner: x }]', 'alerts.page.0 needs one of pagerduty, slack, webhook or email'],
  ['page: [{ slack: "http://a", webhook: "http://b" }]', 'alerts.page.0.webhook does not go with slack'],
  ['page: [{ webhook: "ftp://a" }]', 'must be a URL that starts with https:// or http://'],
  ['digest: [{ email: a@example.com }]', 'alerts.digest.0 has no smtp'],
  [
    'digest: [{ email: "a@example.com\\nBcc: b@example.com", smtp: "smtp://a" }]',
    'must be one or more mail addresses',
  ],
  ['digest_at: "0 8 * *"', 'must be five cron fields'],
  ['digest_at: "0 25 * * *"', 'must be five cron fields'],
  ['digest_at: "0 8 31 2 *"', 'must be five cron fields'],
  ['digest_at: "0 8 * * * Mars/Olympus"', 'must be five cron fields'],
])('refuses %s', (section, message) => expect(read(section)).rejects.toThrow(message));
