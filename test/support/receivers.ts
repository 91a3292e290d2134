import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished, vi } from 'vitest';

// Stand-ins for the services that take alerts. They listen on loopback, and last for one test.

/** A status, one with headers or a body, or no answer at all. */
export type Answer = number | { status: number; headers?: Record<string, string>; body?: string } | 'hang';

/** Waits until a list has this many entries, and gives it. */
const waitingFor =
  (list) =>
  async (count, timeout = 15_000) => {
    await vi.waitUntil(() => list.length >= count, { timeout, interval: 20 });
    return list;
  };

/**
 * Gives the `answers` in turn, and then `usual`. Both may be changed while it runs.
 * `requests` has every attempt, and `accepted` the JSON of those that it answered with 2xx.
 */
export async function httpReceiver(answers: Answer[] = [], usual: Answer = 202) {
  const [requests, accepted] = [[], []];
  const server = createServer(async (request, response) => {
    const json = await text(request)
      .then(JSON.parse)
      .catch(() => undefined);
    const answer = receiver.answers.shift() ?? receiver.usual;
    requests.push({ path: request.url, headers: request.headers, json, at: Date.now() });
    if (answer === 'hang') return;
    const { status, headers, body } = typeof answer === 'number' ? { status: answer } : answer;
    if (status < 300) accepted.push(json);
    response.writeHead(status, headers).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const receiver = {
    url: `http://127.0.0.1:${server.address().port}`,
    ...{ answers, usual, requests, accepted },
    untilRequests: waitingFor(requests),
    untilAccepted: waitingFor(accepted),
  };
  return receiver;
}

/** Answers each mail with the next of `codes`, and then accepts. It knows no mailbox named `nobody`. */
export async function smtpReceiver(codes: number[] = []) {
  const mails = [];
  const refusal = (responseCode) => Object.assign(new Error('Not now, or not ever'), { responseCode });
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) => done(null, { user: `${username}:${password}` }),
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody@') ? refusal(550) : null),
    async onData(stream, { envelope, user }, done) {
      const mail = parseMail(await text(stream));
      const code = codes.shift();
      if (!code) mails.push({ ...mail, login: user, to: envelope.rcptTo.map(({ address }) => address) });
      done(code ? refusal(code) : null);
    },
  }).on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return {
    url: `smtp://127.0.0.1:${server.server.address().port}`,
    codes,
    mails,
    untilMails: waitingFor(mails),
  };
}

const unquoted = (quoted) =>
  decodeURIComponent(quoted.replaceAll('%', '%25').replace(/=([\dA-F]{2})/g, '%$1'));

/** Headers by their lower-case names, and the text. */
function parseMail(raw) {
  const [, head, body] = /^(.*?)\r\n\r\n(.*)$/s.exec(raw);
  const lines = head.replace(/\r\n(?=[ \t])/g, '').split('\r\n');
  const headers = Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([^:]+):\s*(.*)$/.exec(line);
      const word = /=\?UTF-8\?Q\?(.*?)\?=\s*/g;
      return [name.toLowerCase(), value.replace(word, (_, quoted) => unquoted(quoted.replaceAll('_', ' ')))];
    }),
  );
  const decode = {
    'quoted-printable': () => unquoted(body.replaceAll('=\r\n', '')),
    base64: () => Buffer.from(body, 'base64').toString(),
  }[headers['content-transfer-encoding']];
  return { headers, text: (decode?.() ?? body).replaceAll('\r\n', '\n') };
}
