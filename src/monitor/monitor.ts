import { setMaxListeners } from 'node:events';
import { Alerter } from '../alerts/index.js';
import { diagnosticsOf } from '../core/diagnostic.js';
import type { Overview } from '../dashboard/model.js';
import { overviewOf } from '../dashboard/overview.js';
import type { Observation } from '../history/observation.js';
import { readSilences } from '../history/silences.js';
import type { Store } from '../history/store.js';
import { diagnosticLine } from '../report/diagnostics.js';
import { withoutPasswords } from '../report/observations.js';
import type { RunOptions } from '../runner/index.js';
import { Board } from './board.js';
import { type Job, resultsOf } from './job.js';
import { changesIn, type Log } from './log.js';
import type { Plan } from './plan.js';
import { Ticker } from './ticker.js';

/** A plan that is being followed. */
interface Shift {
  readonly plan: Plan;
  readonly tickers: ReadonlyMap<Job, Ticker>;
  end(): Promise<void>;
}

export interface MonitorOptions {
  readonly store: Store;
  /** Tells this monitor's results from others in the store, from one start to the next. */
  readonly watcher: string;
  readonly log: Log;
  readonly isDemo?: boolean;
}

/** Runs the jobs of a plan, and stores, shows and tells what they find. */
export class Monitor {
  /** Why the files as they now stand are not in use. */
  brokenEdit?: string;
  private readonly board: Board;
  private readonly alerter: Alerter;
  private readonly delivery = new AbortController();
  private readonly delivering: Promise<void>;
  /** By job: why its last results were not stored or told of. */
  private readonly storeFaults = new Map<Job, string>();
  private shift: Shift;

  constructor(
    plan: Plan,
    private readonly options: MonitorOptions,
  ) {
    const { store, watcher, log } = options;
    this.board = new Board(store.latest().filter((result) => result.watcher === watcher));
    this.alerter = new Alerter(store, plan.alerts, log);
    this.delivering = this.alerter.run(this.delivery.signal);
    this.shift = this.begin(plan);
  }

  async follow(plan: Plan): Promise<void> {
    await this.shift.end();
    this.storeFaults.clear();
    this.alerter.configure(plan.alerts);
    this.shift = this.begin(plan);
  }

  async stop(): Promise<void> {
    await this.shift.end();
    this.delivery.abort();
    await this.delivering;
    await this.alerter.flush(LAST_DELIVERY_SECONDS);
  }

  /** Why its word cannot be trusted now. */
  ailments(now = Date.now()): string[] {
    const stalled = [...this.shift.tickers.values()].filter((ticker) => ticker.isStalled(now));
    return [
      ...stalled.map(({ job }) => `The job "${job.name}" has stalled.`),
      ...new Set(this.storeFaults.values()),
    ];
  }

  overview(now = Date.now()): Overview {
    const { plan, tickers } = this.shift;
    const { store, isDemo = false } = this.options;
    const ailments = this.ailments(now);
    const deliveries = unlessItThrows(() => this.alerter.status());
    const problems = [
      ...ailments,
      this.brokenEdit,
      ...plan.jobs.map(({ problem }) => problem),
      ...(deliveries?.problems ?? []),
    ];
    // What an earlier plan measured stands until the first runs of this one end.
    const isFirstRunLate = [...tickers.values()].some((ticker) => !ticker.hasRun && ticker.isLate(now));
    const results = this.board.all.map((entry) => ({
      ...entry,
      isOverdue: !entry.job || (tickers.get(entry.job)?.isLate(now) ?? isFirstRunLate),
    }));
    const health = {
      isLive: true,
      isDemo,
      isHealthy: ailments.length === 0,
      problems: problems.filter((problem) => problem !== undefined),
      jobs: [...tickers.values()].map((ticker) => ticker.view(now)),
      queuedAlerts: deliveries?.queued,
    };
    const silences = unlessItThrows(() => store.within('read', (sqlite) => readSilences(sqlite, now)));
    return overviewOf(results, plan.routes, silences ?? [], health, now);
  }

  private begin(plan: Plan): Shift {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const { settings } = plan.workspace;
    const timeouts = [...settings.connections.values()].map(({ timeout }) => timeout ?? settings.timeout);
    // A check may need a few queries, one after the other.
    const patience = 3 * Math.max(...timeouts) * 1000;
    const tickers = new Map(plan.jobs.map((job) => [job, new Ticker(job, patience)]));
    const loops = [...tickers].map(([job, ticker]) =>
      ticker.keep((options) => this.perform(plan, job, options), controller.signal),
    );
    return {
      plan,
      tickers,
      async end() {
        controller.abort();
        await Promise.all(loops);
        await plan.workspace.close();
      },
    };
  }

  private async perform(plan: Plan, job: Job, options: RunOptions): Promise<void> {
    const found = await plan.workspace.borrowingFiles(() => resultsOf(job, options));
    // What a cancelled run found are not errors.
    if (found && !options.signal?.aborted) this.publish(plan, job, found.map(withoutPasswords));
  }

  private publish({ jobs, retain }: Plan, job: Job, found: readonly Observation[]): void {
    const { store, watcher, log } = this.options;
    const at = Date.now();
    const before = this.board.all;
    const { results, foreseen } = this.board.post(job, at, found);
    for (const line of changesIn(before, results)) log(line);
    // Until every job has run, one of them may yet claim what looks abandoned.
    const isComplete = [...this.shift.tickers].every(([other, ticker]) => other === job || ticker.hasRun);
    const gone = isComplete ? this.board.keepOnly(new Set(jobs)) : [];
    try {
      // An outage is told once, at the highest tier that depends on it, whichever job meets it first.
      this.alerter.observe(at, [...new Set([...found, ...results, ...foreseen])]);
      store.record(new Date(at), results, retain, watcher);
      if (gone.length > 0) {
        this.alerter.retire(gone);
        store.retire(watcher, gone);
      }
      this.storeFaults.delete(job);
    } catch (error) {
      const cause = `Results are not stored, and alerts may not be sent. ${diagnosticsOf(error).map(diagnosticLine).join(' ')}`;
      if (this.storeFaults.get(job) !== cause) log(cause);
      this.storeFaults.set(job, cause);
    }
  }
}

const LAST_DELIVERY_SECONDS = 3;

/** The dashboard must go on when the store fails, which `ailments` tells of. */
function unlessItThrows<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
