import pLimit, { type LimitFunction } from 'p-limit';
import { DmfError } from '../core/diagnostic.js';
import { exact } from '../core/exact.js';
import type { Micros } from '../core/time.js';
import type { Driver, Result, Row, RowFilter } from '../dialects/engine.js';
import { renderBundle, rendererFor, renderResult } from '../dialects/render/queries.js';
import { renderWrite } from '../dialects/render/writes.js';
import { and, compare, integer } from '../sql/build.js';
import type { Select } from '../sql/tree.js';
import type { SqlType } from '../sql/types.js';
import type { Write } from '../sql/writes.js';
import type { Connection } from './connection.js';
import { Contents } from './contents.js';
import type { RowLimiter } from './row-limiter.js';

export interface Fetched {
  readonly rows: readonly Row[];
  /** When the query was sent. */
  readonly now: Micros;
}

const BUNDLE_SECONDS = 1;

const ticks = (): Micros => process.hrtime.bigint() / 1000n;

/** A connection as one run sees it: its clock and its tables are learnt once a run. */
export class Server {
  /** Replaced after every write. */
  contents: Contents;
  readonly database: string;
  readonly searchPath: readonly string[];
  private readonly clockOffset: Micros;
  /** A run queues only a few queries at a time, so that one with hundreds takes turns with the others. */
  private readonly turn: LimitFunction;

  static async open(connection: Connection, signal: AbortSignal, fixedNow?: Micros): Promise<Server> {
    const { rows } = await connection
      .use(signal, (driver, limited) => driver.read(connection.engine.catalogue.session, limited))
      .catch((error) => {
        // A server that cannot tell the time within the limit is as good as down.
        const isSilent = error instanceof DmfError && error.code === 'timeout';
        throw isSilent
          ? new DmfError([
              { ...error.diagnostics[0], hint: undefined, unreachable: connection.target.description },
            ])
          : error;
      });
    return new Server(connection, signal, rows, fixedNow);
  }

  private constructor(
    readonly connection: Connection,
    private readonly signal: AbortSignal,
    session: readonly Row[],
    private readonly fixedNow?: Micros,
  ) {
    const [clock, database] = session[0] ?? [];
    this.clockOffset = BigInt(exact(clock ?? Number.NaN).toFixed(0)) - ticks();
    this.turn = pLimit(connection.options.threads);
    this.database = database ?? '';
    this.searchPath = session.flatMap(([, , schema]) => schema ?? []);
    this.contents = this.freshContents();
  }

  now(): Micros {
    return this.fixedNow ?? ticks() + this.clockOffset;
  }

  read(sql: string, limiter?: RowLimiter): Promise<Result> {
    return this.use((driver, signal) => limiter?.read(driver, sql, signal) ?? driver.read(sql, signal));
  }

  /** The clock is read once the query has its slot, so rows that land while it waits are not in its future. */
  select(query: Select, limiter?: RowLimiter): Promise<Fetched> {
    return this.use(async (driver, signal) => {
      const now = this.now();
      const sql = renderResult(limiter?.limited(query) ?? query, this.connection.dialect, now);
      const { rows } = await (limiter?.read(driver, sql, signal) ?? driver.read(sql, signal));
      return { rows, now };
    });
  }

  /** Queries that should be quick, in one round trip. It rejects if they are not: one lock must not hold up all. */
  selectAll(queries: readonly Select[]): Promise<Fetched[]> {
    const work = async (driver: Driver, signal: AbortSignal) => {
      const now = this.now();
      const { rows } = await driver.read(renderBundle(queries, this.connection.dialect, now), signal);
      const results = queries.map(() => ({ rows: [] as Row[], now }));
      for (const [index, ...row] of rows) results[Number(index)]?.rows.push(row);
      return results;
    };
    return this.use(work, BUNDLE_SECONDS);
  }

  /** The types of a query's columns, which for raw SQL only the engine knows. It fetches no rows. */
  async typesOf(query: Select): Promise<SqlType[]> {
    const empty = { ...query, where: and(query.where, compare('eq', integer(0), integer(1))) };
    const { columns } = await this.read(rendererFor(this.connection.dialect, this.now()).query(empty));
    return columns.map(({ type }) => type);
  }

  apply(...writes: readonly Write[]): Promise<Result> {
    const { engine, target } = this.connection;
    const lastingNow = target.isScratch ? this.fixedNow : undefined;
    return this.write(writes.map((write) => renderWrite(write, engine, this.now(), lastingNow)));
  }

  async write(statements: readonly string[], keep?: RowFilter): Promise<Result> {
    this.connection.requireWritable();
    try {
      return await this.use((driver, signal) => driver.write(statements, signal, keep));
    } finally {
      this.forgetContents();
    }
  }

  forgetContents(): void {
    this.contents = this.freshContents();
  }

  private use<Result>(
    work: (driver: Driver, signal: AbortSignal) => Promise<Result>,
    mostSeconds?: number,
  ): Promise<Result> {
    return this.turn(() => this.connection.use(this.signal, work, mostSeconds));
  }

  private freshContents(): Contents {
    return new Contents(this.connection.engine.catalogue, async (sql) => (await this.read(sql)).rows);
  }
}
