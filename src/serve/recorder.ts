import type { Alerter } from '../alerts/index.js';
import { diagnosticsOf } from '../core/diagnostic.js';
import { diagnosticLine } from '../report/diagnostics.js';
import type { Store } from '../store/sqlite/index.js';
import type { Posting } from './board.js';
import type { Log } from './log.js';

const RETRY_MS = 5000;

/** Tells of results and stores them. What the store refuses is tried again, since a job's next run may be a day off. */
export class Recorder {
  /** Why something is still waiting. */
  fault?: string;
  /** By the name of a job, what is left to do for its latest run. */
  private readonly pending = new Map<string, (() => void)[]>();
  private readonly gone = new Set<string>();
  private readonly timer = setInterval(() => this.attempt(this.pending.keys()), RETRY_MS);

  constructor(
    private readonly store: Store,
    private readonly alerter: Alerter,
    private readonly watcher: string,
    private readonly log: Log,
  ) {}

  keep(job: string, { at, results, context }: Posting, gone: readonly string[], retain?: number): void {
    for (const { series } of [...results, ...context]) this.gone.delete(series);
    for (const id of gone) this.gone.add(id);
    this.pending.set(job, [
      () => this.alerter.observe(at, [...results, ...context]),
      () => this.store.record(new Date(at), results, retain, this.watcher),
    ]);
    this.attempt([job]);
  }

  close(): void {
    clearInterval(this.timer);
    this.attempt(this.pending.keys());
  }

  private attempt(jobs: Iterable<string>): void {
    try {
      for (const job of jobs) {
        for (const steps = this.pending.get(job) ?? []; steps[0]; steps.shift()) steps[0]();
        this.pending.delete(job);
      }
      // A result that is still waiting would bring back what has been retired.
      if (this.pending.size > 0) return;
      this.retire();
      this.fault = undefined;
    } catch (error) {
      const fault = `Results are not stored, and alerts may not be sent. ${diagnosticsOf(error).map(diagnosticLine).join(' ')}`;
      if (fault !== this.fault) this.log(fault);
      this.fault = fault;
    }
  }

  private retire(): void {
    if (this.gone.size === 0) return;
    this.alerter.retire([...this.gone]);
    this.store.retire(this.watcher, [...this.gone]);
    this.gone.clear();
  }
}
