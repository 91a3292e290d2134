import { setTimeout as sleep } from 'node:timers/promises';
import type { Target } from '../config/alerts.js';
import { count } from '../report/words.js';
import type { Sqlite } from '../store/sqlite/database.js';
import type { Store } from '../store/sqlite/index.js';
import type { Message } from './message.js';
import { type Letter, lease, nextLetters, settle, TIMEOUT_MS } from './outbox.js';
import { PAUSE_MS, send } from './services/index.js';
import type { Outcome } from './services/service.js';
import { titleOf } from './targets.js';

interface Office {
  /** By id. */
  targets(): ReadonlyMap<string, Target>;
  /** Called in the transaction that sets the message aside. */
  onRefusal(sqlite: Sqlite, letter: Letter): void;
  onFault(error: unknown): void;
  log(line: string): void;
}

/** Empties the outbox: the targets side by side, and each one's messages in order. */
export class Courier {
  sent = 0;
  private readonly rounds = new Map<string, Promise<void>>();
  private recall = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly office: Office,
  ) {}

  /** Starts on what is due. Gives the time by which to look again, if anything waits or is under way. */
  dispatch(): number | undefined {
    const targets = this.office.targets();
    const letters = (this.store.within('read', nextLetters) ?? []).filter(({ target }) =>
      targets.has(target),
    );
    for (const { target, due } of letters) {
      if (due > Date.now() || this.rounds.has(target)) continue;
      const round = this.deliverAll(target).catch(this.office.onFault);
      this.rounds.set(
        target,
        round.finally(() => this.rounds.delete(target)),
      );
    }
    if (this.rounds.size > 0) return Date.now();
    return letters.length > 0 ? Math.min(...letters.map(({ due }) => due)) : undefined;
  }

  /** Gives what is under way this long to end, and then breaks it off. It stays queued. */
  async stop(graceMs: number): Promise<void> {
    const rounds = Promise.all(this.rounds.values());
    await Promise.race([rounds, sleep(graceMs, undefined, { ref: false })]);
    this.recall.abort();
    await rounds;
    this.recall = new AbortController();
  }

  private async deliverAll(id: string): Promise<void> {
    while (!this.recall.signal.aborted) {
      const target = this.office.targets().get(id);
      const letter = target && this.store.within('write', (sqlite) => lease(sqlite, id, Date.now()));
      if (!letter) return;
      const outcome = await this.attempt(target, letter);
      this.store.within('write', (sqlite) => {
        settle(sqlite, letter, outcome, Date.now(), PAUSE_MS[target.service]);
        if (outcome.kind === 'refused') this.office.onRefusal(sqlite, letter);
      });
      if (outcome.kind === 'delivered') this.sent += 1;
      const isRepeat = outcome.kind === 'failed' && outcome.cause === letter.content.failure?.cause;
      if (!isRepeat) this.office.log(lineOf(outcome, letter.content.message, titleOf(target)));
    }
  }

  private async attempt(target: Target, { content }: Letter) {
    const { signal } = this.recall;
    const controller = new AbortController();
    const abort = () => controller.abort();
    const timer = setTimeout(abort, TIMEOUT_MS);
    signal.addEventListener('abort', abort);
    try {
      return await send(target, content.message, controller.signal);
    } catch {
      // What was thrown may hold the address.
      return { kind: 'failed', cause: 'an internal error' } as const;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }
}

function lineOf(outcome: Outcome, { kind, alerts }: Message, target: string): string {
  const what = kind === 'digest' ? 'the digest' : count(alerts.length, 'alert');
  if (outcome.kind === 'delivered') return `Sent ${what} to ${target}.`;
  if (outcome.kind === 'failed')
    return `Could not send ${what} to ${target}: ${outcome.cause}. It stays queued.`;
  return `${target} refused ${what}: ${outcome.cause}.`;
}
