import type { Address } from '../../config/alerts.js';
import type { Message } from '../message.js';
import { sendMail } from './email.js';
import { sendToPagerDuty } from './pagerduty.js';
import type { DeliveryResult, Send } from './service.js';
import { sendToSlack } from './slack.js';
import { sendToWebhook } from './webhook.js';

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
