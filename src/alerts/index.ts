import { setTimeout as sleep } from 'node:timers/promises';
import type { AlertSettings } from '../config/alerts.js';
import { messageOf } from '../core/diagnostic.js';
import { printable } from '../report/printable.js';
import type { Observation } from '../store/observation.js';
import type { Sqlite } from '../store/sqlite/database.js';
import type { Store } from '../store/sqlite/index.js';
import { refused } from './announce.js';
import { type Incident, nameOf } from './incident.js';
import { Ledger, readIncidents } from './ledger.js';
import { isOver } from './message.js';
import { type Letter, reviewQueue, sweep } from './outbox.js';
import { Courier } from './sender.js';
import { idOf } from './targets.js';
import { retire, track } from './track.js';
import { someOf } from './words.js';

export interface DeliveryStatus {
  /** A sentence for each target that is failing, and one for the alerts that have none. */
  readonly problems: string[];
  readonly queued: number;
  /** Messages that this process has delivered. */
  readonly sent: number;
}

const TICK_MS = 1000;
const FLUSH_TICK_MS = 20;
const SHUTDOWN_GRACE_MS = 2000;
/** After a start, the jobs get this long to measure again what an earlier process left held back. */
const WARM_UP_MS = 60_000;

/** Decides who is told of what, and delivers it. All that it knows is in the store, which processes may share. */
export class Alerter {
  private readonly courier: Courier;
  private isRunning = false;
  /** Why the store could not be used, until it can. */
  private fault?: string;

  constructor(
    private readonly store: Store,
    private settings: AlertSettings,
    private readonly log: (line: string) => void,
  ) {
    this.courier = new Courier(store, {
      targets: () => new Map(this.settings.targets.map((target) => [idOf(target), target])),
      onRefusal: (sqlite, letter) => this.passOn(sqlite, letter),
      onFault: (error) => this.note(error),
      log,
    });
  }

  configure(settings: AlertSettings): void {
    this.settings = settings;
  }

  /** One run's results: decides, and queues the messages in the same transaction as the new state. */
  observe(at: number, observations: readonly Observation[], isGone?: (absent: Observation) => boolean): void {
    this.decide((ledger) => {
      // A run that is dated in the future must not outrank those to come.
      const times = { at: Math.min(at, ledger.now), seenAt: ledger.now };
      ledger.tell(track(ledger.incidents, observations, times, isGone), 'now', times.at);
    });
  }

  /** These series are no longer checked. */
  retire(ids: readonly string[]): void {
    if (ids.length === 0) return;
    this.decide((ledger) => {
      ledger.tell(retire(ledger.incidents, new Set(ids), { at: ledger.now, seenAt: ledger.now }));
    });
  }

  /** Until aborted: delivers and retries, sends digests, and raises what was held back. Never throws. */
  async run(signal: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    const isCurrent = ({ seenAt }: Incident) => seenAt >= startedAt || Date.now() - startedAt >= WARM_UP_MS;
    this.isRunning = true;
    while (!signal.aborted) {
      this.tick(isCurrent);
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
    this.isRunning = false;
    await this.courier.stop(SHUTDOWN_GRACE_MS);
  }

  /** Delivers what is due, or falls due, within this time. Never throws. */
  async flush(seconds = 10): Promise<DeliveryStatus> {
    const deadline = performance.now() + seconds * 1000;
    this.tick(({ ending }) => ending !== undefined);
    for (;;) {
      const next = this.guarded(() => this.courier.dispatch());
      if (next === undefined || Math.max(0, next - Date.now()) >= deadline - performance.now()) break;
      await sleep(Math.max(FLUSH_TICK_MS, next - Date.now()));
    }
    await this.courier.stop(0);
    return this.status();
  }

  status(): DeliveryStatus {
    const review = (sqlite: Sqlite) => ({
      ...reviewQueue(sqlite, this.targetIds),
      unheard: readIncidents(sqlite).filter(({ isUnheard }) => isUnheard),
    });
    const found = this.targetIds.size > 0 ? this.guarded(() => this.store.within('read', review)) : undefined;
    const { problems = [], queued = 0, unheard = [] } = found ?? {};
    return {
      problems: [this.fault ?? [], problems, complaintOf(unheard)].flat(),
      queued,
      sent: this.courier.sent,
    };
  }

  private get targetIds(): Set<string> {
    return new Set(this.settings.targets.map(idOf));
  }

  /** What time alone brings about, for the chosen incidents. */
  private tick(isChosen: (incident: Incident) => boolean): void {
    this.guarded(() => {
      this.decide((ledger, sqlite) => {
        ledger.tell(ledger.incidents.filter(isChosen));
        ledger.digestIfDue();
        for (const { content } of sweep(sqlite, this.targetIds, ledger.now))
          this.log(`Dropped a message for ${content.title}, which is no longer configured.`);
      });
      this.fault = undefined;
    });
  }

  /** A process with no targets leaves the alerts of others on its store alone. */
  private decide(work: (ledger: Ledger, sqlite: Sqlite) => void): void {
    if (this.settings.targets.length === 0) return;
    this.store.within('write', (sqlite) => this.withLedger(sqlite, work));
    if (this.isRunning) this.guarded(() => this.courier.dispatch());
  }

  private withLedger(sqlite: Sqlite, work: (ledger: Ledger, sqlite: Sqlite) => void): void {
    const ledger = new Ledger(sqlite, this.settings, Date.now());
    work(ledger, sqlite);
    for (const line of complaintOf(ledger.unheard)) this.log(line);
  }

  /** What a target refuses falls to the next list. */
  private passOn(sqlite: Sqlite, { target, content }: Letter): void {
    const news = content.message.alerts.filter((alert) => !isOver(alert) && alert.previousStatus === null);
    const keys = new Set(news.map(({ id }) => id));
    this.withLedger(sqlite, (ledger) => {
      const open = ledger.incidents.filter(({ key, ending }) => keys.has(key) && !ending);
      ledger.tell(open.map((incident) => refused(incident, target, ledger.now)));
    });
  }

  private guarded<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.note(error);
      return undefined;
    }
  }

  private note(error: unknown): void {
    const fault = `Alerts are held up: ${messageOf(error)}`;
    if (fault !== this.fault) this.log(fault);
    this.fault = fault;
  }
}

function complaintOf(unheard: readonly Incident[]): string[] {
  if (unheard.length === 0) return [];
  return [printable(`Nobody is told of ${someOf(unheard.map(nameOf))}: no target in alerts takes it.`)];
}
