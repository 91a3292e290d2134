import { hostname } from 'node:os';
import {
  deleteParcel,
  NEVER,
  type Parcel,
  postponeParcels,
  readFirstParcels,
  readParcels,
  updateParcel,
} from '../store/outbox.js';
import type { Sqlite } from '../store/sqlite/database.js';
import type { Message } from './message.js';
import type { Outcome } from './services/service.js';
import { momentOf } from './words.js';

// The life of a message in the outbox. Each function is part of one transaction.

export interface Envelope {
  readonly message: Message;
  /** The target, in words that are safe to show. */
  readonly title: string;
  /** Why the last attempt failed, and when. */
  readonly failure?: { readonly cause: string; readonly at: number };
  /** The process that is sending it. */
  readonly holder?: { readonly host: string; readonly pid: number };
}

export type Letter = Parcel<Envelope>;

export const TIMEOUT_MS = 10_000;
const LEASE_MS = 3 * TIMEOUT_MS;
const LONGEST_BACKOFF_S = 300;
const LONGEST_RETRY_AFTER_S = 3600;
/** How long a message that cannot be sent stays on show. */
const KEPT_MS = 86_400_000;

/** The next message of each target. The lease of a process that has died is not waited out. */
export function nextLetters(sqlite: Sqlite): Letter[] {
  return readFirstParcels<Envelope>(sqlite).map((letter) =>
    isAbandoned(letter) ? { ...letter, due: 0 } : letter,
  );
}

function isAbandoned({ content: { holder } }: Letter): boolean {
  try {
    if (holder?.host === hostname()) process.kill(holder.pid, 0);
    return false;
  } catch (error) {
    return Object(error).code === 'ESRCH';
  }
}

/** Takes a target's next message if it is due. No other process sends to that target until it is settled. */
export function lease(sqlite: Sqlite, target: string, now: number): Letter | undefined {
  const letter = nextLetters(sqlite).find((next) => next.target === target && next.due <= now);
  const holder = { host: hostname(), pid: process.pid };
  if (letter)
    updateParcel(sqlite, { ...letter, due: now + LEASE_MS, content: { ...letter.content, holder } });
  return letter;
}

export function settle(sqlite: Sqlite, letter: Letter, outcome: Outcome, now: number, pauseMs = 0): void {
  if (outcome.kind === 'delivered') deleteParcel(sqlite, letter.id);
  else {
    const attempts = letter.attempts + 1;
    const due = outcome.kind === 'failed' ? now + 1000 * backoffOf(attempts, outcome.waitSeconds) : NEVER;
    const content = { ...letter.content, holder: undefined, failure: { cause: outcome.cause, at: now } };
    updateParcel(sqlite, { ...letter, attempts, due, content });
  }
  if (pauseMs > 0) postponeParcels(sqlite, letter.target, now + pauseMs);
}

function backoffOf(attempts: number, asked = 0): number {
  const own = Math.min(2 ** (attempts - 1), LONGEST_BACKOFF_S);
  return Math.ceil(Math.max(own, Math.min(asked, LONGEST_RETRY_AFTER_S)));
}

/** Deletes what was refused, or has had no target, for a day. Gives those that were never tried to the end. */
export function sweep(sqlite: Sqlite, targets: ReadonlySet<string>, now: number): Letter[] {
  const old = readParcels<Envelope>(sqlite).filter(
    ({ target, due, content: { failure, message } }) =>
      (due === NEVER || !targets.has(target)) &&
      now - (failure?.at ?? Date.parse(message.createdAt)) > KEPT_MS,
  );
  for (const { id } of old) deleteParcel(sqlite, id);
  return old.filter(({ due }) => due !== NEVER);
}

/** A sentence for each target that is behind, and for each that refused a message. */
export function reviewQueue(sqlite: Sqlite, targets: ReadonlySet<string>) {
  const letters = readParcels<Envelope>(sqlite);
  const waiting = letters.filter(({ due }) => due !== NEVER);
  const refusals = new Map(
    letters.filter(({ due }) => due === NEVER).map((last) => [last.target, last.content]),
  );
  const behind = nextLetters(sqlite).flatMap(({ target, content: { title, failure, message } }) => {
    const count = waiting.filter((letter) => letter.target === target).length;
    const waits = `${count === 1 ? '1 message waits' : `${count} messages wait`} since ${momentOf(message.createdAt)}`;
    if (!targets.has(target)) return `${waits} for ${title}, which is no longer configured.`;
    return failure ? `${waits} for ${title}: ${failure.cause}.` : [];
  });
  const refused = [...refusals.values()].flatMap(({ title, failure }) =>
    failure ? `${title} refused a message at ${momentOf(failure.at)}: ${failure.cause}.` : [],
  );
  return { problems: [...behind, ...refused], queued: waiting.length };
}
