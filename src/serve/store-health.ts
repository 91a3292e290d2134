import type { Alerter } from '../alerts/index.js';
import { diagnosticLine } from '../report/diagnostics.js';
import { type BufferedState, MAX_WAITING_RESULTS } from '../store/buffered.js';
import { NO_VALUE, type StoredResult } from '../store/result.js';
import type { Log } from './log.js';

/** A lock is part of sharing a store, until it has lasted this long. */
const LONGEST_LOCK_MS = 60_000;

/** Stores what waits in memory once that is possible, and raises an alert while it is not. */
export class StoreHealth {
  private failingSince?: number;
  /** Undefined at first, so that an alert which an earlier process left open is ended. */
  private told?: string | null;

  constructor(
    private readonly state: BufferedState,
    private readonly alerter: Alerter,
    private readonly path: string,
    private readonly log: Log,
  ) {}

  get fault(): string | undefined {
    const { fault } = this.state;
    const isBrief =
      fault?.code === 'timeout' &&
      performance.now() - (this.failingSince ?? Number.POSITIVE_INFINITY) < LONGEST_LOCK_MS;
    if (!fault || isBrief) return undefined;
    return `Results are not stored. The newest ${MAX_WAITING_RESULTS.toLocaleString('en')} wait in memory, and alerts are still sent. ${fault.diagnostics.map(diagnosticLine).join(' ')}`;
  }

  async check(): Promise<void> {
    await this.state.flush(0);
    this.failingSince = this.state.fault ? (this.failingSince ?? performance.now()) : undefined;
    const { fault: message = null, told, path } = this;
    if (message === told) return;
    this.told = message;
    if (message || told) this.log(message ?? 'Results are stored again.');
    const result: StoredResult = {
      ...{ series: 'store', kind: 'check', name: 'The history store', database: path, message },
      ...{ ...NO_VALUE, status: message ? 'error' : 'pass', details: { tier: 'realtime' } },
    };
    const lines = await this.state.update((state) =>
      this.alerter.decide(state, Date.now(), { results: [result], causes: [], gone: [] }),
    );
    for (const line of lines) this.log(line);
  }
}
