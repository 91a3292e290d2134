import { createHash } from 'node:crypto';
import { type Alert, isOver } from '../message.js';
import { clip, factsOf, headlineOf } from '../words.js';
import { post } from './http.js';
import type { Send } from './service.js';

// Events API v2. A summary may have 1024 characters, a dedup_key 255, and an event 512 KB.
const LONGEST_SUMMARY = 1024;
const LONGEST_NAME = 255;
const LONGEST_DETAIL = 4000;

const OPTIONS = { throttledSeconds: 30, errorWord: /Invalid routing key|Event object is invalid/ };

/** An event is about one incident, so such a message holds one alert. */
export const sendToPagerDuty: Send<'pagerduty'> = ({ url, key }, { alerts }, signal) =>
  post(url, { routing_key: key, ...eventOf(alerts[0] as Alert) }, signal, OPTIONS);

function eventOf(alert: Alert) {
  const { id, kind, name, database, status, tier, since, affected } = alert;
  const dedup_key = `dmf-${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;
  if (isOver(alert) || alert.event === 'eased') return { event_action: 'resolve', dedup_key };
  const details = Object.entries({ ...alert, affected: affected.join(', ') || null })
    .filter(([, value]) => value !== null)
    .map(([field, value]) => [field, typeof value === 'string' ? clip(value, LONGEST_DETAIL) : value]);
  return {
    event_action: 'trigger',
    dedup_key,
    client: 'dmf',
    payload: {
      summary: clip(`${headlineOf(alert).replace(/\.$/, '')}. ${factsOf(alert)}`, LONGEST_SUMMARY),
      source: clip(database || 'dmf', LONGEST_NAME),
      severity: status === 'warn' ? 'warning' : tier === 'realtime' ? 'critical' : 'error',
      timestamp: since,
      component: clip(name, LONGEST_NAME),
      class: kind,
      custom_details: Object.fromEntries(details),
    },
  };
}
