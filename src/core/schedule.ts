import { CronPattern } from 'croner';
import { fault, messageOf } from './diagnostic.js';
import { SECONDS_IN } from './duration.js';
import { pastedHint } from './pasted.js';
import type { Span } from './span.js';
import { isTimeZone } from './time.js';

export type Schedule =
  | { readonly kind: 'interval'; readonly seconds: number }
  | { readonly kind: 'cron'; readonly pattern: string; readonly zone: string }
  | { readonly kind: 'onChanges' }
  | { readonly kind: 'suspended' };

const HINT = "Write '5 MINUTE', 'USING CRON 0 8 * * MON-FRI Europe/Berlin' or 'TRIGGER_ON_CHANGES'.";

/** Reads a DATA_METRIC_SCHEDULE. */
export function parseSchedule(written: string, span?: Span): Schedule {
  const text = written.trim().replace(/\s+/g, ' ');
  const refuse = (cause: string) =>
    fault('signature', `'${written}' is not a schedule${cause}`, { span, hint: pastedHint(text) ?? HINT });
  if (text === '') return { kind: 'suspended' };
  if (/^TRIGGER_ON_CHANGES$/i.test(text)) return { kind: 'onChanges' };

  const [, count, unit] = /^(\d+) (second|minute|hour|day)s?$/.exec(text.toLowerCase()) ?? [];
  if (Number(count) > 0)
    return { kind: 'interval', seconds: Number(count) * SECONDS_IN[unit as keyof typeof SECONDS_IN] };

  const [, pattern, zone] = /^USING CRON ((?:\S+ ){4}\S+) (\S+)$/i.exec(text) ?? [];
  if (!pattern || !zone) throw refuse('');
  if (!isTimeZone(zone)) throw refuse(`: ${zone} is no time zone`);
  try {
    new CronPattern(pattern);
  } catch (error) {
    throw refuse(`: ${messageOf(error).replace('CronPattern: ', '')}`);
  }
  return { kind: 'cron', pattern, zone };
}
