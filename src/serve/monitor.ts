import { Alerter } from '../alerts/index.js';
import type { Overview } from '../dashboard/model.js';
import { overviewOf } from '../dashboard/overview.js';
import type { Observation } from '../store/observation.js';
import { readSilences } from '../store/silences.js';
import type { Store } from '../store/sqlite/index.js';
import { readRetired } from '../store/sqlite/state.js';
import { Board } from './board.js';
import type { Job } from './job.js';
import { changesIn, type Log } from './log.js';
import type { Plan } from './plan.js';
import { Recorder } from './recorder.js';
import { Shift } from './scheduler.js';

const LAST_DELIVERY_SECONDS = 3;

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
  private readonly recorder: Recorder;
  private shift: Shift;

  constructor(
    plan: Plan,
    private readonly options: MonitorOptions,
  ) {
    const { store, watcher, log } = options;
    this.board = new Board(store.latest().filter((result) => result.watcher === watcher));
    this.alerter = new Alerter(store, plan.alerts, log);
    this.recorder = new Recorder(store, this.alerter, watcher, log);
    this.delivering = this.alerter.run(this.delivery.signal);
    this.shift = this.begin(plan);
  }

  async follow(plan: Plan): Promise<void> {
    await this.shift.end();
    this.alerter.configure(plan.alerts);
    this.shift = this.begin(plan);
  }

  async stop(): Promise<void> {
    await this.shift.end();
    this.recorder.close();
    this.delivery.abort();
    await this.delivering;
    await this.alerter.flush(LAST_DELIVERY_SECONDS);
  }

  /** Why its word cannot be trusted now. */
  ailments(now = Date.now()): string[] {
    const stalled = this.shift.views(now).filter(({ isStalled }) => isStalled);
    return stalled.map(({ name }) => `The job "${name}" has stalled.`).concat(this.recorder.fault ?? []);
  }

  overview(now = Date.now()): Overview {
    const { plan } = this.shift;
    const { store, watcher, isDemo = false } = this.options;
    const ailments = this.ailments(now);
    const deliveries = unlessItThrows(() => this.alerter.status());
    const problems = [
      ...ailments,
      this.brokenEdit,
      ...plan.jobs.map(({ problem }) => problem),
      ...(deliveries?.problems ?? []),
    ];
    // dmf forget, in another process, may have ended a result since its job last ran.
    const retired = unlessItThrows(() => store.within('read', (sqlite) => readRetired(sqlite, watcher)));
    const standing = this.board.all.filter(({ series, at }) => at > (retired?.get(series) ?? 0));
    const results = standing.map((entry) => ({
      ...entry,
      isOverdue: !entry.job || this.shift.isLate(entry.job, now),
    }));
    const health = {
      isLive: true,
      isDemo,
      isHealthy: ailments.length === 0,
      problems: problems.filter((problem) => problem !== undefined),
      jobs: this.shift.views(now),
      queuedAlerts: deliveries?.queued,
    };
    const silences = unlessItThrows(() => store.within('read', (sqlite) => readSilences(sqlite, now)));
    return overviewOf(results, plan.routes, silences ?? [], health, now);
  }

  private begin(plan: Plan): Shift {
    return new Shift(plan, (job, found) => this.publish(job, found));
  }

  private publish(job: Job, found: readonly Observation[]): void {
    const { plan, isComplete } = this.shift;
    const before = this.board.all;
    const posting = this.board.post(job, Date.now(), found);
    for (const line of changesIn(before, posting.results)) this.options.log(line);
    // Until every job has run, one of them may yet claim what looks abandoned.
    const gone = isComplete ? this.board.keepOnly(new Set(plan.jobs)) : [];
    this.recorder.keep(job.name, posting, gone, plan.retain);
  }
}

/** The dashboard must go on when the store fails, which `ailments` tells of. */
function unlessItThrows<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
