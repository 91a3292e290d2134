import { setMaxListeners } from 'node:events';
import type { JobView } from '../dashboard/model.js';
import { withoutPasswords } from '../report/observations.js';
import type { Observation } from '../store/observation.js';
import type { RunOptions } from '../suites/sql/index.js';
import { type Job, resultsOf } from './job.js';
import type { Plan } from './plan.js';
import { type Outcome, Ticker } from './ticker.js';

/** A plan that is being followed, from its load to the next. */
export class Shift {
  private readonly controller = new AbortController();
  private readonly tickers: ReadonlyMap<Job, Ticker>;
  private readonly unreported: Set<Job>;
  private readonly loops: Promise<unknown>;

  constructor(
    readonly plan: Plan,
    private readonly publish: (job: Job, found: readonly Observation[]) => void,
  ) {
    const { signal } = this.controller;
    setMaxListeners(0, signal);
    const { settings } = plan.workspace;
    const timeouts = [...settings.connections.values()].map(({ timeout }) => timeout ?? settings.timeout);
    // A check may need a few queries, one after the other.
    const patience = 3 * Math.max(...timeouts) * 1000;
    this.unreported = new Set(plan.jobs);
    this.tickers = new Map(plan.jobs.map((job) => [job, new Ticker(job, patience)]));
    this.loops = Promise.all(
      [...this.tickers].map(([job, ticker]) => ticker.keep((options) => this.perform(job, options), signal)),
    );
  }

  /** Every job has given its first results. */
  get isComplete(): boolean {
    return this.unreported.size === 0;
  }

  /** What an earlier plan measured stands until the first runs of this one end. */
  isLate(job: Job, now: number): boolean {
    const deciding = this.tickers.has(job) ? [job] : [...this.unreported];
    return deciding.some((one) => this.tickers.get(one)?.isLate(now));
  }

  views(now: number): JobView[] {
    return [...this.tickers.values()].map((ticker) => ticker.view(now));
  }

  async end(): Promise<void> {
    this.controller.abort();
    await this.loops;
    await this.plan.workspace.close();
  }

  private async perform(job: Job, options: RunOptions): Promise<Outcome> {
    const found = await resultsOf(job, options);
    // What a cancelled run found are not errors.
    if (!found || options.signal?.aborted) return 'done';
    this.unreported.delete(job);
    this.publish(job, found.map(withoutPasswords));
    return found.some(({ background }) => background?.unreachable === job.standIn.database) ? 'down' : 'done';
  }
}
