// Queues, leases, retries and deletes the messages of the outbox. Each function is part of one transaction.

import { hostname } from 'node:os';
import { DAY_MS } from '../core/duration.js';
import { type OutboxRow, type State, withChanges } from '../store/index.js';
import type { Message } from './message.js';
import type { DeliveryResult } from './services/service.js';
import { momentOf } from './words.js';

export interface OutboxMessage extends OutboxRow {
  readonly content: {
    readonly message: Message;
    /** The target, in words that are safe to show. */
    readonly title: string;
    /** Why the last attempt failed, and when. */
    readonly failure?: { readonly cause: string; readonly at: number };
    /** The process that is sending the message. */
    readonly holder?: { readonly host: string; readonly pid: number };
    /** When `due` was set. A time in the future shows that the clock was set back. */
    readonly deferredAt?: number;
    /** Of a mail that only some addresses took: the others. */
    readonly to?: readonly string[];
  };
}

export const TIMEOUT_MS = 10_000;
const LEASE_MS = 3 * TIMEOUT_MS;
const LONGEST_BACKOFF_S = 300;
const LONGEST_RETRY_AFTER_S = 3600;
/** How long a message that cannot be sent is shown as a problem. */
const KEPT_MS = DAY_MS;
/** The `due` of a message that is kept only to be shown. */
const NEVER = Number.MAX_SAFE_INTEGER;

const messagesIn = ({ outbox }: State) => [...outbox.values()] as OutboxMessage[];

function put(state: State, messages: readonly OutboxMessage[], isDeleted = false): void {
  state.outbox = withChanges(
    state.outbox,
    messages.map((one) => [one.content.message.id, isDeleted ? undefined : one]),
  );
}

const deferred = (
  one: OutboxMessage,
  due: number,
  now: number,
  more: Partial<OutboxMessage['content']> = {},
): OutboxMessage => ({
  ...one,
  due,
  content: { ...one.content, deferredAt: now, ...more },
});

export function enqueue(state: State, target: string, contents: readonly OutboxMessage['content'][]): void {
  put(
    state,
    contents.map((content) => ({ target, due: 0, attempts: 0, content })),
  );
}

/** Moves the messages of each replaced target to the new one, due at once. */
export function moveMessages(state: State, newIds: ReadonlyMap<string, string>): void {
  for (const one of messagesIn(state)) {
    const target = newIds.get(one.target);
    if (target)
      put(
        state,
        [{ ...one, target, due: 0, attempts: 0, content: { ...one.content, to: undefined } }],
        one.due === NEVER,
      );
  }
}

/** The first message for each key, oldest first. */
function firstBy(messages: readonly OutboxMessage[], keyOf: (one: OutboxMessage) => string): OutboxMessage[] {
  const first = new Map<string, OutboxMessage>();
  for (const one of messages) if (!first.has(keyOf(one))) first.set(keyOf(one), one);
  return [...first.values()];
}

/** A mail that only some addresses took waits in a queue of its own, so that one full mailbox delays no other. */
const queueOf = ({ target, content: { to = [] } }: OutboxMessage) => [target, ...to].join(' ');

/** The oldest message of each queue. It is due at once if its sender has died, or the clock was set back. */
export function nextMessages(state: State, now: number): OutboxMessage[] {
  const waiting = messagesIn(state).filter(({ due }) => due !== NEVER);
  return firstBy(waiting, queueOf).map((one) => {
    const { holder, failure, deferredAt = failure?.at ?? 0 } = one.content;
    return deferredAt > now || (holder?.host === hostname() && hasEnded(holder.pid))
      ? { ...one, due: 0 }
      : one;
  });
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return Object(error).code === 'ESRCH';
  }
}

/** Takes a target's next message if it is due. No other process sends from that queue until the attempt is recorded. */
export function lease(state: State, target: string, now: number): OutboxMessage | undefined {
  const next = nextMessages(state, now).find((one) => one.target === target && one.due <= now);
  if (next)
    put(state, [deferred(next, now + LEASE_MS, now, { holder: { host: hostname(), pid: process.pid } })]);
  return next;
}

/** Deletes a message that was delivered, or notes why it was not and when to try again. */
export function recordAttempt(
  state: State,
  sent: OutboxMessage,
  delivery: DeliveryResult,
  now: number,
  pauseMs = 0,
): void {
  if (delivery.kind === 'delivered') put(state, [sent], true);
  else {
    const attempts = sent.attempts + 1;
    const isRetried = delivery.kind === 'failed';
    const due = isRetried ? now + 1000 * backoffOf(attempts, delivery.waitSeconds) : NEVER;
    const to = (isRetried && delivery.to) || sent.content.to;
    // The message may have been given to another target meanwhile.
    const { target } = state.outbox.get(sent.content.message.id) ?? sent;
    put(state, [
      deferred({ ...sent, target, attempts }, due, now, {
        holder: undefined,
        failure: { cause: delivery.cause, at: now },
        to,
      }),
    ]);
  }
  const early =
    pauseMs > 0
      ? messagesIn(state).filter(({ target, due }) => target === sent.target && due < now + pauseMs)
      : [];
  put(
    state,
    early.map((one) => deferred(one, now + pauseMs, now)),
  );
}

function backoffOf(attempts: number, asked = 0): number {
  const own = Math.min(2 ** (attempts - 1), LONGEST_BACKOFF_S);
  return Math.ceil(Math.max(own, Math.min(asked, LONGEST_RETRY_AFTER_S)));
}

/** Deletes the messages that were refused, or have had no target, for a day. Gives those that had no target. */
export function deleteExpired(state: State, targets: ReadonlySet<string>, now: number): OutboxMessage[] {
  const old = messagesIn(state).filter(
    ({ target, due, content: { failure, message } }) =>
      (due === NEVER || !targets.has(target)) &&
      now - (failure?.at ?? Date.parse(message.createdAt)) > KEPT_MS,
  );
  put(state, old, true);
  return old.filter(({ due }) => due !== NEVER);
}

/** A sentence for each target that is behind, and for each that refused a message. */
export function outboxStatus(state: State, targets: ReadonlySet<string>) {
  const all = messagesIn(state);
  const waiting = all.filter(({ due }) => due !== NEVER);
  const refusals = new Map(all.filter(({ due }) => due === NEVER).map((last) => [last.target, last.content]));
  const behind = firstBy(waiting, ({ target }) => target).flatMap(
    ({ target, content: { title, failure, message } }) => {
      const count = waiting.filter((one) => one.target === target).length;
      const waits = `${count === 1 ? '1 message waits' : `${count} messages wait`} since ${momentOf(message.createdAt)}`;
      if (!targets.has(target)) return `${waits} for ${title}, which is no longer configured.`;
      return failure ? `${waits} for ${title}: ${failure.cause}.` : [];
    },
  );
  const refused = [...refusals.values()].flatMap(({ title, failure }) =>
    failure ? `${title} refused a message at ${momentOf(failure.at)}: ${failure.cause}.` : [],
  );
  return { problems: [...behind, ...refused], queued: waiting.length };
}
