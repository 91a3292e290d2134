import { connect } from 'node:net';
import { clip, paragraphOf, subjectOf } from '../words.js';
import { failureOf, type Send } from './service.js';

const LONGEST_SUBJECT = 200;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export const sendMail: Send<'email'> = async ({ url, to, from }, message, signal) => {
  const { createTransport } = await import('nodemailer');
  const { password, hostname } = new URL(url);
  const transport = createTransport({
    url,
    // A password does not cross a network in the clear, unless the URL says so.
    requireTLS: password !== '' && !LOOPBACK.test(hostname),
    // The socket is our own, so that the signal can end it.
    getSocket({ host, port, secure }, done) {
      const connection = connect({ host, port: Number(port ?? (secure ? 465 : 587)), signal });
      connection.once('error', done).once('connect', () => {
        connection.off('error', done).on('error', () => {});
        done(null, { connection });
      });
    },
  });
  try {
    const { rejected, rejectedErrors = [] } = await transport.sendMail({
      from: { name: 'dmf', address: from },
      to: to.map((address) => ({ name: '', address })),
      subject: clip(subjectOf(message), LONGEST_SUBJECT),
      text: `${message.alerts.map(paragraphOf).join('\n\n')}\n`,
      date: new Date(message.createdAt),
      messageId: `<${message.id}@${from.split('@')[1]}>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
    if (rejected.length === 0) return { kind: 'delivered' };
    const cause = `not accepted for ${rejected.join(', ')}`;
    const isTemporary = rejectedErrors.some(({ responseCode = 0 }) => responseCode < 500);
    return isTemporary
      ? { kind: 'failed', cause, to: rejected.map(String) }
      : { kind: 'partlyRefused', cause };
  } catch (error) {
    const { responseCode, code } = Object(error);
    if (typeof responseCode !== 'number') return failureOf(error, signal);
    return { kind: responseCode >= 500 ? 'refused' : 'failed', cause: `SMTP ${responseCode} ${code}` };
  } finally {
    transport.close();
  }
};
