import { setTimeout as sleep } from 'node:timers/promises';
import { type Dispatcher, Pool } from 'undici';
import { tlsOptions } from '../tls.js';
import { hostAndPort } from '../url.js';
import type { Settings } from './settings.js';

// trino-client is not used: it rounds large integers as it parses, and sends the login wherever a nextUri points.

export type Request = Pick<Dispatcher.RequestOptions, 'method' | 'path' | 'headers' | 'body'>;

export interface Reply {
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  readonly body: string;
}

/** What a gateway answers while it is busy. */
const BUSY = [429, 502, 503, 504];
const RETRY_MILLISECONDS = 100;

const CLOSED = ['UND_ERR_SOCKET', 'ECONNRESET'];

/** A request to a pool has a path and no host, so nothing can go to another server. */
export function poolFor(settings: Settings, connections: number): Pool {
  const tls = tlsOptions(settings, settings.tls);
  return new Pool(`${tls ? 'https' : 'http'}://${hostAndPort(settings.host, settings.port)}`, {
    connections,
    connect: { ...tls, timeout: settings.connectMilliseconds },
    // Each request's signal limits its time.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

/** Asks again while the server is busy, for at most so many milliseconds. */
export async function send(
  pool: Pool,
  request: Request,
  signal: AbortSignal,
  milliseconds = 0,
): Promise<Reply> {
  const deadline = performance.now() + milliseconds;
  const ask = () => pool.request({ ...request, signal });
  for (;;) {
    // The server may just have closed an idle connection. Repeating is safe: a statement starts at its first GET.
    const response = await ask().catch((error) =>
      CLOSED.includes(error.code) ? ask() : Promise.reject(error),
    );
    const reply = {
      status: response.statusCode,
      headers: response.headers,
      body: await response.body.text(),
    };
    const pause = Math.max(RETRY_MILLISECONDS, requestedPause(String(reply.headers['retry-after'])));
    if (!BUSY.includes(reply.status) || performance.now() + pause > deadline) return reply;
    await sleep(pause, undefined, { signal });
  }
}

/** Retry-After holds seconds or a date. */
function requestedPause(after: string): number {
  return /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now() || 0;
}
