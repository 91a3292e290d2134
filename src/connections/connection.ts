import pLimit, { type LimitFunction } from 'p-limit';
import { DmfError, fault } from '../core/diagnostic.js';
import type { Dialect } from '../dialects/dialect.js';
import { unlessAborted } from '../dialects/driver-common.js';
import type { Driver, DriverOptions, Engine, Target } from '../dialects/engine.js';
import { MEMORY } from '../dialects/index.js';
import { explainLostFile } from './file-schemas.js';

export interface ConnectionOptions extends DriverOptions {
  readonly zone: string;
  readonly zoneIsDeclared: boolean;
  readonly isMarkedReadOnly: boolean;
  readonly acceptsRowSecurity?: boolean;
}

/** One database for as long as the workspace lives. It connects on first use, and again after a failure. */
export class Connection {
  /** For work of several queries that overlapping runs must not interleave. */
  readonly inTurn: LimitFunction = pLimit(1);
  /** How many runs are using it. */
  users = 0;
  private opening?: Promise<Driver>;
  private driver?: Driver;
  private readonly slot: LimitFunction;

  constructor(
    readonly name: string,
    readonly engine: Engine,
    readonly target: Target,
    readonly options: ConnectionOptions,
  ) {
    this.slot = pLimit(options.threads);
  }

  /** The server's own variant, once it is known. */
  get dialect(): Dialect {
    return this.driver?.dialect ?? this.engine.dialect;
  }

  get isOpen(): boolean {
    return this.opening !== undefined;
  }

  /** `isCurrent` says whether `--db` chose this connection, which the hint depends on. */
  requireWritable(isCurrent = true): void {
    const { name, target, options } = this;
    if (options.isWritable) return;
    const otherWay = options.isMarkedReadOnly
      ? `The connection ${name} is marked read_only in dmf.yml.`
      : `To change ${target.description} itself, pass ${isCurrent ? '' : `--db ${name} `}--allow-writes.`;
    throw fault('read-only', `This statement would write to ${target.description}, which is read-only`, {
      hint: `To try it on a scratch database, pass --db ${MEMORY}. ${otherWay}`,
    });
  }

  async open(signal: AbortSignal): Promise<Driver> {
    this.opening ??= this.target.open(this.options).then(
      (driver) => {
        this.driver = driver;
        return driver;
      },
      (error) => {
        this.opening = undefined;
        throw this.named(error);
      },
    );
    return this.driver ?? (await unlessAborted(this.opening, signal));
  }

  /** Waits for a free slot; the time limit starts only then. */
  use<Result>(
    signal: AbortSignal,
    work: (driver: Driver, signal: AbortSignal) => Promise<Result>,
    mostSeconds = Number.POSITIVE_INFINITY,
  ): Promise<Result> {
    const timeout = Math.min(this.options.timeout, mostSeconds);
    return this.slot(async () => {
      signal.throwIfAborted();
      const driver = await this.open(signal);
      const limit = new AbortController();
      const expire = () =>
        limit.abort(
          fault('timeout', `the query timed out after ${timeout} s`, {
            hint: 'Raise --timeout, or narrow the check with FILTER.',
          }),
        );
      const timer = setTimeout(expire, timeout * 1000);
      try {
        return await work(driver, AbortSignal.any([signal, limit.signal]));
      } catch (error) {
        throw this.named(explainLostFile(error));
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** An attempt to connect that is still under way is not waited for. */
  async close(): Promise<void> {
    const { opening, driver } = this;
    this.opening = this.driver = undefined;
    const closed = opening?.then((opened) => opened.close()).catch(() => {});
    if (driver) await closed;
  }

  private named(error: unknown): unknown {
    if (!(error instanceof DmfError) || (error.code !== 'connection' && error.code !== 'timeout'))
      return error;
    const [found] = error.diagnostics;
    const { description } = this.target;
    const message = `Connection ${this.name} (${description}): ${found.message}`;
    return new DmfError([
      { ...found, message, ...(error.code === 'connection' && { unreachable: description }) },
    ]);
  }
}
