import { headlineOf, subjectOf } from '../words.js';
import { post } from './http.js';
import type { Send } from './service.js';

export const sendToWebhook: Send<'webhook'> = ({ url }, message, signal) => {
  const alerts = message.alerts.map((alert) => ({ ...alert, summary: headlineOf(alert) }));
  return post(url, { version: 1, ...message, summary: subjectOf(message), alerts }, signal);
};
