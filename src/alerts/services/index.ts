import type { Address } from '../../config/alerts.js';
import type { Message } from '../message.js';
import { headlineOf, subjectOf } from '../words.js';
import { sendMail } from './email.js';
import { post } from './http.js';
import { sendToPagerDuty } from './pagerduty.js';
import type { DeliveryResult, Send } from './service.js';
import { sendToSlack } from './slack.js';

const sendToWebhook: Send<'webhook'> = ({ url }, message, signal) => {
  const alerts = message.alerts.map((alert) => ({ ...alert, summary: headlineOf(alert) }));
  return post(url, { version: 1, ...message, summary: subjectOf(message), alerts }, signal);
};

const SENDERS: { [Service in Address['service']]: Send<Service> } = {
  pagerduty: sendToPagerDuty,
  slack: sendToSlack,
  webhook: sendToWebhook,
  email: sendMail,
};

/** The least time between two messages to one target. */
export const PAUSE_MS: Partial<Record<Address['service'], number>> = { slack: 1000 };

export function send<Service extends Address['service']>(
  address: Address & { readonly service: Service },
  message: Message,
  signal: AbortSignal,
): Promise<DeliveryResult> {
  return SENDERS[address.service as Service](address, message, signal);
}
