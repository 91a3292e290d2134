import { Cron } from 'croner';
import { UTC } from '../core/time.js';
import type { ConfigEntry } from './entry.js';
import { type Route, routesOf } from './routes.js';
import { type Kind, TEXT, ZONE } from './values.js';

/** The lists of targets, the most urgent first. */
export const LEVELS = ['page', 'channel', 'digest'] as const;

export type Level = (typeof LEVELS)[number];

/** Every `url` and `key` may be a secret. */
export type Address =
  | { readonly service: 'pagerduty'; readonly url: string; readonly key: string }
  | { readonly service: 'slack' | 'webhook'; readonly url: string }
  | { readonly service: 'email'; readonly url: string; readonly to: string[]; readonly from: string };

export type Target = Address & {
  readonly level: Level;
  /** The target's path in dmf.yml, such as `alerts.page.0`. It holds no secret. */
  readonly label: string;
  /** If set, the target gets only this owner's alerts. */
  readonly owner?: string;
};

export interface DigestTime {
  readonly pattern: string;
  readonly zone: string;
}

export interface AlertSettings {
  readonly targets: readonly Target[];
  readonly digestAt: DigestTime;
  readonly routes: readonly Route[];
}

const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

const urlOf = (...schemes: string[]): Kind<string> => ({
  wanted: `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
  read(text) {
    const url = URL.parse(text.trim());
    return url?.hostname && schemes.includes(url.protocol.slice(0, -1)) ? url.href : undefined;
  },
});

const WEB_URL = urlOf('https', 'http');
const SMTP_URL = urlOf('smtp', 'smtps');

const MAILBOX: Kind<string> = {
  wanted: 'a mail address, such as data@example.com',
  read: (text) => /^\s*([^\s@,;<>"]+@[^\s@,;<>"]+)\s*$/.exec(text)?.[1],
};

const MAILBOXES: Kind<string[]> = {
  wanted: 'one or more mail addresses, with commas between them',
  read(text) {
    const mailboxes = text.split(',').map(MAILBOX.read);
    return mailboxes.every((mailbox) => mailbox !== undefined) ? mailboxes : undefined;
  },
};

const DIGEST_TIME: Kind<DigestTime> = {
  wanted: 'five cron fields and a time zone, such as "0 8 * * * Europe/Berlin"',
  read(text) {
    const [, pattern, zone = UTC] = /^((?:\S+\s+){4}\S+)(?:\s+(\S+))?$/.exec(text.trim()) ?? [];
    try {
      return pattern && ZONE.read(zone) && new Cron(pattern).nextRun() ? { pattern, zone } : undefined;
    } catch {
      return undefined;
    }
  },
};

/** Each service by the key that names it, with the other keys that it takes. */
const SERVICES = { pagerduty: ['url'], slack: [], webhook: [], email: ['smtp', 'from'] };

export function alertsOf(section?: ConfigEntry): AlertSettings {
  return {
    targets: LEVELS.flatMap((level) =>
      (section?.get(level)?.children ?? []).map(([index, entry]) => ({
        ...addressOf(entry),
        level,
        label: `alerts.${level}.${index}`,
        owner: entry.get('owner')?.as(TEXT),
      })),
    ),
    digestAt: section?.get('digest_at')?.as(DIGEST_TIME) ?? { pattern: '0 8 * * *', zone: UTC },
    routes: routesOf(section?.get('routes')),
  };
}

function addressOf(entry: ConfigEntry): Address {
  const named = entry.children.find(([key]) => key in SERVICES);
  if (!named) throw entry.fault('needs one of pagerduty, slack, webhook or email');
  const [service, value] = named as [Address['service'], ConfigEntry];
  const known = [service, 'owner', ...SERVICES[service]];
  const [, unknown] = entry.children.find(([key]) => !known.includes(key)) ?? [];
  if (unknown) throw unknown.fault(`does not go with ${service}`, `This target takes ${known.join(', ')}.`);

  if (service === 'pagerduty')
    return { service, key: value.as(TEXT).trim(), url: entry.get('url')?.as(WEB_URL) ?? PAGERDUTY_URL };
  if (service !== 'email') return { service, url: value.as(WEB_URL) };
  const to = value.as(MAILBOXES);
  const url = entry.get('smtp')?.as(SMTP_URL);
  if (!url) throw entry.fault('has no smtp', 'Name the mail server, as in smtp: smtps://user:password@host.');
  return { service, url, to, from: entry.get('from')?.as(MAILBOX) ?? String(to[0]) };
}
