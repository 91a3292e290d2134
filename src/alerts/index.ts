import { setTimeout as sleep } from 'node:timers/promises';
import type { AlertSettings, Target } from '../config/alerts.js';
import { printable } from '../report/printable.js';
import { count } from '../report/words.js';
import type { State, Store } from '../store/index.js';
import type { Change } from '../store/latest.js';
import { byKey, type Incident, incidentsIn, nameOf } from './incident.js';
import { isOver, type Message } from './message.js';
import {
  deleteExpired,
  lease,
  nextMessages,
  type OutboxMessage,
  outboxStatus,
  recordAttempt,
  TIMEOUT_MS,
} from './outbox.js';
import { withRefusal } from './recipients.js';
import { PAUSE_MS, send } from './services/index.js';
import type { DeliveryResult } from './services/service.js';
import { AlertState } from './state.js';
import { idOf, titleOf } from './targets.js';
import { retire, track } from './track.js';
import { shortListOf } from './words.js';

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
/** After a start, the jobs get this long to measure again before an earlier process's delayed alerts are sent. */
const WARM_UP_MS = 60_000;

/** Queues alerts and delivers them: to all targets at once, and each target's messages in order. */
export class Alerter {
  private sent = 0;
  /** The deliveries under way, by the id of a target. */
  private readonly deliveries = new Map<string, Promise<void>>();
  private stopping = new AbortController();

  /** The alerter's whole state is in the store, which processes may share. The store must not throw. */
  constructor(
    private readonly store: Pick<Store, 'state' | 'update'>,
    public settings: AlertSettings,
    private readonly log: (line: string) => void,
  ) {}

  /** Within the transaction that records a change: queues its messages, and gives the lines to log. */
  decide(state: State, at: number, { results, causes, gone }: Change): string[] {
    return this.within(state, (alertState) => {
      const { now } = alertState;
      const times = { at: Math.min(at, now), seenAt: now };
      const tracked = track(alertState.incidents, [...results, ...causes], times);
      const current = byKey([...alertState.incidents, ...tracked]);
      const changed = [...tracked, ...retire([...current.values()], new Set(gone), times)];
      alertState.queueAlerts([...byKey(changed).values()], 'alert', times.at);
    });
  }

  /** Until aborted, delivers and retries messages, and sends digests and the alerts whose delay or silence has run out. */
  async run(signal: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    const isCurrent = ({ seenAt }: Incident) =>
      seenAt >= startedAt || Math.abs(Date.now() - startedAt) >= WARM_UP_MS;
    while (!signal.aborted) {
      await this.tick(isCurrent);
      await this.dispatch();
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
    await this.stop(SHUTDOWN_GRACE_MS);
  }

  /** Delivers the messages that are due, or fall due, within this time. */
  async flush(seconds = 10, signal?: AbortSignal): Promise<DeliveryStatus> {
    const deadline = performance.now() + seconds * 1000;
    await this.tick(({ ending }) => ending !== undefined);
    while (!signal?.aborted) {
      const wait = await this.dispatch();
      if (wait === undefined || wait >= deadline - performance.now()) break;
      await sleep(Math.min(Math.max(FLUSH_TICK_MS, wait), TICK_MS));
    }
    await this.stop(0);
    return this.status(await this.store.state());
  }

  status(state: State): DeliveryStatus {
    const { sent, targets } = this;
    if (targets.size === 0) return { problems: [], queued: 0, sent };
    const { problems, queued } = outboxStatus(state, new Set(targets.keys()));
    const unrouted = incidentsIn(state).filter(({ isUnheard }) => isUnheard);
    return { problems: [...problems, ...describeUnrouted(unrouted)], queued, sent };
  }

  /** Starts to send the messages that are due. Gives the milliseconds after which to look again, if anything waits or is under way. */
  async dispatch(): Promise<number | undefined> {
    const wasBusy = this.deliveries.size > 0;
    const next = nextMessages(await this.store.state(), Date.now()).filter(({ target }) =>
      this.targets.has(target),
    );
    for (const { target, due } of next) {
      if (due > Date.now() || this.deliveries.has(target)) continue;
      this.deliveries.set(
        target,
        this.deliverAll(target).finally(() => this.deliveries.delete(target)),
      );
    }
    if (wasBusy || this.deliveries.size > 0) return 0;
    return next.length > 0 ? Math.min(...next.map(({ due }) => due)) - Date.now() : undefined;
  }

  /** Gives the deliveries under way this long to end, and then aborts them. Their messages stay queued. */
  async stop(graceMs: number): Promise<void> {
    const all = Promise.all(this.deliveries.values());
    await Promise.race([all, sleep(graceMs, undefined, { ref: false })]);
    this.stopping.abort();
    await all;
    this.stopping = new AbortController();
  }

  private get targets(): Map<string, Target> {
    return new Map(this.settings.targets.map((target) => [idOf(target), target]));
  }

  /** A process with no targets leaves the alerts of others on its store alone. */
  private within(state: State, work: (alertState: AlertState) => void): string[] {
    if (this.settings.targets.length === 0) return [];
    const alertState = new AlertState(state, this.settings, Date.now());
    work(alertState);
    return describeUnrouted(alertState.unrouted);
  }

  /** Sends the digest, and the alerts of the chosen incidents whose delay or silence has run out. */
  private async tick(isChosen: (incident: Incident) => boolean): Promise<void> {
    if (this.settings.targets.length === 0) return;
    const lines = await this.store.update((state) => [
      ...this.within(state, (alertState) => {
        alertState.queueAlerts(alertState.incidents.filter(isChosen));
        alertState.digestIfDue();
      }),
      ...deleteExpired(state, new Set(this.targets.keys()), Date.now()).map(
        ({ content }) => `Dropped a message for ${content.title}, which is no longer configured.`,
      ),
    ]);
    for (const line of lines) this.log(line);
  }

  private async deliverAll(id: string): Promise<void> {
    while (!this.stopping.signal.aborted) {
      const target = this.targets.get(id);
      const next = target && (await this.store.update((state) => lease(state, id, Date.now())));
      if (!next) return;
      const delivery = await this.attempt(target, next);
      const lines = await this.store.update((state) => {
        recordAttempt(state, next, delivery, Date.now(), PAUSE_MS[target.service]);
        // A mail that some addresses took has reached its target.
        return delivery.kind === 'refused' && !next.content.to ? this.fallBack(state, next) : [];
      });
      if (delivery.kind === 'delivered') this.sent += 1;
      const isRepeat = delivery.kind === 'failed' && delivery.cause === next.content.failure?.cause;
      if (!isRepeat) lines.push(describeDelivery(delivery, next.content.message, titleOf(target)));
      for (const line of lines) this.log(line);
    }
  }

  private async attempt(
    target: Target,
    { content: { message, to } }: OutboxMessage,
  ): Promise<DeliveryResult> {
    const limit = new AbortController();
    const abort = () => limit.abort();
    const { signal } = this.stopping;
    const timer = setTimeout(abort, TIMEOUT_MS);
    signal.addEventListener('abort', abort);
    try {
      return await send(
        to && target.service === 'email' ? { ...target, to: [...to] } : target,
        message,
        limit.signal,
      );
    } catch {
      // The error's text may hold the address.
      return { kind: 'failed', cause: 'an internal error' };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  /** Gives the new alerts that a target refused to the next list. */
  private fallBack(state: State, { target, content }: OutboxMessage): string[] {
    const opening = content.message.alerts.filter((alert) => !isOver(alert) && alert.previousStatus === null);
    const keys = new Set(opening.map(({ id }) => id));
    return this.within(state, (alertState) => {
      const open = alertState.incidents.filter(({ key, ending }) => keys.has(key) && !ending);
      alertState.queueAlerts(open.map((incident) => withRefusal(incident, target, alertState.now)));
    });
  }
}

function describeDelivery(delivery: DeliveryResult, { kind, alerts }: Message, target: string): string {
  const what = kind === 'digest' ? 'the digest' : count(alerts.length, 'alert');
  if (delivery.kind === 'delivered') return `Sent ${what} to ${target}.`;
  if (delivery.kind === 'failed')
    return `Could not send ${what} to ${target}: ${delivery.cause}. It stays queued.`;
  return `${target} refused ${what}: ${delivery.cause}.`;
}

function describeUnrouted(unrouted: readonly Incident[]): string[] {
  if (unrouted.length === 0) return [];
  return [printable(`Nobody is told of ${shortListOf(unrouted.map(nameOf))}: no target in alerts takes it.`)];
}
