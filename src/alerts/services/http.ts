import { unescape as percentDecoded } from 'node:querystring';
import { type DeliveryResult, failureOf } from './service.js';

interface PostOptions {
  /** The wait after a 429 that names no time. */
  readonly throttledSeconds?: number;
  /** Finds the service's own word for an error in the start of its answer. */
  readonly errorWord?: RegExp;
}

const TEMPORARY_STATUSES = [408, 425, 429];

/** A redirect is never followed: it would carry the message, and its key, to an address that nobody configured. */
export async function post(
  url: string,
  json: unknown,
  signal: AbortSignal,
  options: PostOptions = {},
): Promise<DeliveryResult> {
  try {
    const { address, headers } = withoutLogin(url);
    const body = JSON.stringify(json);
    const response = await fetch(address, { method: 'POST', headers, body, signal, redirect: 'manual' });
    const word = options.errorWord?.exec(await startOf(response))?.[0];
    if (!response.bodyUsed) await response.body?.cancel().catch(() => {});
    if (response.ok) return { kind: 'delivered' };

    const { status } = response;
    const cause = `HTTP ${status}${word && !url.includes(word) ? ` ${word}` : ''}`;
    if (status < 500 && !TEMPORARY_STATUSES.includes(status)) return { kind: 'refused', cause };
    const usual = status === 429 ? options.throttledSeconds : undefined;
    return { kind: 'failed', cause, waitSeconds: secondsIn(response.headers.get('retry-after')) ?? usual };
  } catch (error) {
    return failureOf(error, signal);
  }
}

/** `fetch` refuses a URL with a user and password. */
function withoutLogin(url: string) {
  const address = new URL(url);
  const headers: Record<string, string> = { 'content-type': 'application/json', 'user-agent': 'opendmf' };
  if (address.username || address.password) {
    const login = percentDecoded(`${address.username}:${address.password}`);
    headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
  }
  return { address: Object.assign(address, { username: '', password: '' }), headers };
}

async function startOf({ body }: Response): Promise<string> {
  try {
    for await (const chunk of body ?? []) return Buffer.from(chunk).toString();
  } catch {
    // The status has said all that matters.
  }
  return '';
}

/** Retry-After is a number of seconds, or a date. */
function secondsIn(header: string | null): number | undefined {
  const seconds = /^\d+$/.test(header ?? '')
    ? Number(header)
    : (Date.parse(header ?? '') - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : seconds;
}
