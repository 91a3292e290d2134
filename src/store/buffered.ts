import pLimit from 'p-limit';
import { DmfError } from '../core/diagnostic.js';
import {
  changesOf,
  EMPTY_STATE,
  type Latest,
  type NewRun,
  type State,
  type Store,
  withChanges,
} from './index.js';

/** Beyond this many results in memory, the oldest runs are dropped. */
export const MAX_WAITING_RESULTS = 100_000;

/** Goes on in memory while a store cannot be written, so that neither a lock nor a full disk holds up an alert. */
export class BufferedState implements Pick<Store, 'state' | 'update'> {
  /** Why changes are waiting. */
  fault?: DmfError;
  private current?: State;
  /** What the store held when it was last written, while changes are waiting. */
  private stored?: State;
  private readonly inTurn = pLimit(1);

  /** `waitMs` is how long a change waits for another process before it is kept in memory. */
  constructor(
    private readonly store: Store,
    private readonly waitMs?: number,
  ) {}

  state(): Promise<State> {
    return this.inTurn(() => this.read());
  }

  update<Value>(work: (state: State) => Value): Promise<Value> {
    return this.inTurn(async () => {
      if (!this.stored) {
        const written = await this.write(work, this.waitMs);
        if (written) return written.value;
        this.stored = await this.read();
      }
      const state = { ...(this.current ?? this.stored) };
      const value = work(state);
      this.current = { ...state, newRuns: newest(state.newRuns) };
      return value;
    });
  }

  /** Offers the waiting changes to the store again. */
  flush(waitMs?: number): Promise<void> {
    return this.inTurn(async () => {
      const { stored, current } = this;
      if (!stored || !current) return;
      await this.write((state) => {
        // Another process may have stored a newer result meanwhile.
        const isNewest = ([key, own]: [string, Latest?]) => {
          const { at = 0 } = state.latest.get(key) ?? {};
          return at === stored.latest.get(key)?.at || at <= (own?.at ?? 0);
        };
        state.latest = withChanges(state.latest, changesOf(stored.latest, current.latest).filter(isNewest));
        state.alerts = withChanges(state.alerts, changesOf(stored.alerts, current.alerts));
        state.outbox = withChanges(state.outbox, changesOf(stored.outbox, current.outbox));
        state.newRuns = current.newRuns;
      }, waitMs);
    });
  }

  private async read(): Promise<State> {
    if (!this.stored) this.current = await this.store.state().catch(() => this.current);
    return this.current ?? EMPTY_STATE;
  }

  /** Undefined if the store refused it. */
  private async write<Value>(work: (state: State) => Value, waitMs?: number) {
    try {
      const written = await this.store.update((state) => ({ value: work(state), state }), waitMs);
      this.current = { ...written.state, newRuns: [] };
      this.stored = this.fault = undefined;
      return written;
    } catch (error) {
      if (!(error instanceof DmfError)) throw error;
      this.fault = error;
      return undefined;
    }
  }
}

function newest(runs: readonly NewRun[]): NewRun[] {
  let count = runs.reduce((sum, { results }) => sum + results.length, 0);
  return runs.filter(({ results }, index) => {
    const isDropped = count > MAX_WAITING_RESULTS && index < runs.length - 1;
    if (isDropped) count -= results.length;
    return !isDropped;
  });
}
