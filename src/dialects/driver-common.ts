import { setTimeout as sleep } from 'node:timers/promises';
import { DmfError, fault, messageOf } from '../core/diagnostic.js';

// What all drivers share: their label, their time limits, cancelling and faults.

export const APPLICATION_NAME = 'opendmf';
export const LOCK_WAIT_SECONDS = 5;

/** How long a server has to act on a cancel before its connection is closed. */
const CANCEL_GRACE_MILLISECONDS = 2000;

/** A little past our own timer, so that the server's limit only matters if this process is gone. */
export const backstopSeconds = (timeout: number): number => Math.ceil(timeout) + 1;

export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Waits for `work`. On an abort it calls `cancel`, gives the server a moment, and throws the abort's reason. */
export async function cancellable<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
  cancel: () => unknown,
): Promise<Result> {
  const settled = Promise.allSettled([work]);
  await unlessAborted(settled, signal).catch(() => {});
  if (!signal.aborted) return work;

  const stopped = Promise.allSettled([(async () => cancel())(), settled]);
  await Promise.race([stopped, sleep(CANCEL_GRACE_MILLISECONDS, undefined, { ref: false })]);
  throw signal.reason;
}

/** Node reports a host with several addresses as an error with no message of its own. */
export function connectionFault(error: unknown, lead = ''): DmfError {
  if (error instanceof DmfError) return error;
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  return fault('connection', lead + messageOf(cause));
}
