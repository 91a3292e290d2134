import { setTimeout as sleep } from 'node:timers/promises';
import type { JobView } from '../dashboard/model.js';
import type { RunOptions } from '../suites/sql/index.js';
import type { Job } from './job.js';

/** A timer stands still while the machine sleeps, so the clock is read again this often. */
const LONGEST_SLEEP_MS = 10_000;

/** How long after its time a run may start, or end, before that is a sign of trouble. */
const GRACE_MS = 60_000;

/** A database that is down is tried again after as long as it has been down, within these bounds. */
const RETRY_MS = { least: 5000, most: 60_000 };

const iso = (time?: number) =>
  time !== undefined && Number.isFinite(time) ? new Date(time).toISOString() : null;

/** Runs one job: at once, then on its timetable, and never beside itself. */
export class Ticker {
  private tick = Date.now();
  /** The tick, or a retry before it. */
  private due = this.tick;
  private downSince?: number;
  private running?: { readonly since: number; progressAt: number };
  private ended?: { readonly at: number; readonly duration: number };
  private runs = 0;

  /** `stallMs` is the longest that a sound run can go without finishing a check. */
  constructor(
    private readonly job: Job,
    private readonly stallMs: number,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  /** `perform` gives `down` when it could not reach its database. */
  async keep(perform: (options: RunOptions) => Promise<'done' | 'down'>, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const running = { since: Date.now(), progressAt: Date.now() };
      this.running = running;
      const onProgress = () => Object.assign(running, { progressAt: Date.now() });
      const outcome = await perform({ signal, onProgress });
      const now = Date.now();
      this.running = undefined;
      this.ended = { at: now, duration: now - running.since };
      this.runs += 1;
      this.downSince = outcome === 'down' ? (this.downSince ?? now) : undefined;
      // A retry leaves the tick as it is, unless the clock was set back meanwhile.
      const from = now < running.since ? now : this.tick;
      this.schedule(now, now >= from ? this.job.timetable.next(from, now) : from);
      await this.wait(signal);
    }
  }

  isStalled(now: number): boolean {
    return now > GRACE_MS + (this.running ? this.running.progressAt + this.stallMs : this.due);
  }

  /** Its results should have been replaced by now. */
  isLate(now: number): boolean {
    const since = this.running?.since;
    const isOutlasting =
      since !== undefined && now > Math.max(since + GRACE_MS, this.job.timetable.next(since, since));
    return isOutlasting || this.isStalled(now);
  }

  view(now: number): JobView {
    return {
      name: this.job.name,
      schedule: this.job.timetable.text,
      isRunning: this.isRunning,
      isStalled: this.isStalled(now),
      runs: this.runs,
      lastEndedAt: iso(this.ended?.at),
      lastDuration: this.ended ? this.ended.duration / 1000 : null,
      nextAt: this.running ? null : iso(this.due),
    };
  }

  private schedule(now: number, tick: number): void {
    const pause = Math.min(Math.max(RETRY_MS.least, now - (this.downSince ?? now)), RETRY_MS.most);
    this.tick = tick;
    this.due = this.downSince === undefined ? tick : Math.min(tick, now + pause);
  }

  private async wait(signal: AbortSignal): Promise<void> {
    for (let last = Date.now(); last < this.due && !signal.aborted; ) {
      await sleep(Math.min(this.due - last, LONGEST_SLEEP_MS), undefined, { signal }).catch(() => {});
      const now = Date.now();
      // A clock that was set back must not put the run off by as much.
      if (now < last) this.schedule(now, this.job.timetable.next(now, now));
      last = now;
    }
  }
}
