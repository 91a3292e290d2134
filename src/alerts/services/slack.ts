import type { Message } from '../message.js';
import { clip, paragraphOf, subjectOf } from '../words.js';
import { post } from './http.js';
import type { Send } from './service.js';

/** Slack splits a longer text. The paragraphs leave room for the first line and the last. */
const LONGEST_TEXT = 4000;
const ROOM = LONGEST_TEXT - 200;

/** Without `<`, there is no mention and no link. */
const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const AS_TEXT = { mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false };

export const sendToSlack: Send<'slack'> = ({ url }, message, signal) =>
  post(url, { text: textOf(message), ...AS_TEXT }, signal, { errorWord: /^[a-z]+(_[a-z]+){1,5}$/ });

function textOf(message: Message): string {
  const shown: string[] = [];
  for (const alert of message.alerts) {
    const paragraph = clip(escaped(paragraphOf(alert)), ROOM);
    if ([...shown, paragraph].join('\n\n').length > ROOM) break;
    shown.push(paragraph);
  }
  const more = message.alerts.length - shown.length;
  const hasTitle = message.kind === 'digest' || message.alerts.length > 1;
  return [
    hasTitle && subjectOf(message),
    ...shown,
    more > 0 && `And ${more} more: see the dashboard or dmf report.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
