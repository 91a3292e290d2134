import { dirname } from 'node:path';
import Libsql from 'libsql';

/** A parameter is never a boolean: binding one aborts the process. */
export type Parameter = string | number | null | Buffer;

/** The driver blocks the process while it waits for a lock, so longer waits are made of several attempts. */
const BLOCKING_MS = 50;

/** A call of the driver costs more than a row does, and so does preparing a long statement. */
const ROWS_PER_STATEMENT = 25;

const NO_BYTES = Buffer.alloc(0);

/** Text is read as bytes: the driver aborts the process on damaged UTF-8. */
const textAsBlob = (column: string) => `iif(typeof(${column}) = 'text', CAST(${column} AS BLOB), ${column})`;
const decoded = (cell: unknown) => (Buffer.isBuffer(cell) ? cell.toString() : cell);

/** A connection to one SQLite file. */
export class Sqlite {
  readonly folder: string;
  private readonly database: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<[Parameter[]]>>();

  constructor(path: string) {
    this.folder = dirname(path);
    this.database = new Libsql(path);
    this.exec(`PRAGMA busy_timeout = ${BLOCKING_MS}`);
  }

  exec(sql: string): void {
    this.database.exec(sql);
  }

  /** Gives how many rows it changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.prepared(sql).run(parameters).changes;
  }

  /** Gives the id of the new row. */
  insert(sql: string, ...parameters: Parameter[]): number {
    return Number(this.prepared(sql).run(parameters).lastInsertRowid);
  }

  /** Splits items into as many as one statement of `insertAll` takes. */
  *chunks<Item>(items: readonly Item[]): Generator<Item[]> {
    for (let at = 0; at < items.length; at += ROWS_PER_STATEMENT)
      yield items.slice(at, at + ROWS_PER_STATEMENT);
  }

  /** `into` is the statement up to its VALUES, and `after` what follows them. */
  insertAll(into: string, rows: readonly Parameter[][], after = ''): void {
    const placeholders = `(${rows[0]?.map(() => '?')})`;
    for (const chunk of this.chunks(rows))
      this.run(
        `${into} VALUES ${chunk.map(() => placeholders)} ${after}`,
        ...([] as Parameter[]).concat(...chunk),
      );
  }

  /** `rest` starts at FROM. */
  select<Row extends unknown[]>(columns: readonly string[], rest: string, ...parameters: Parameter[]): Row[] {
    const rows = this.prepared(`SELECT ${columns.map(textAsBlob)} ${rest}`)
      .raw()
      .all(parameters) as unknown[][];
    return rows.map((row) => row.map(decoded) as Row);
  }

  /** Faster than `select` for many texts, but in no set order, and not for a REAL, which JSON would round. */
  selectTexts<Row extends unknown[]>(
    columns: readonly string[],
    rest: string,
    ...parameters: Parameter[]
  ): Row[] {
    return JSON.parse(String(this.bytes(`json_group_array(json_array(${columns}))`, rest, ...parameters)));
  }

  /** Gives the first row, if any, at a fifth of the cost of a `select`. */
  row<Row extends unknown[]>(
    columns: readonly string[],
    rest: string,
    ...parameters: Parameter[]
  ): Row | undefined {
    return this.first(`SELECT ${columns.map(textAsBlob)} ${rest}`, parameters)?.map(decoded) as
      | Row
      | undefined;
  }

  value<Value>(column: string, rest: string, ...parameters: Parameter[]): Value | undefined {
    return this.row<[Value]>([column], rest, ...parameters)?.[0];
  }

  /** Gives no bytes for NULL, and for no row. */
  bytes(column: string, rest: string, ...parameters: Parameter[]): Buffer {
    return (this.first(`SELECT CAST(${column} AS BLOB) ${rest}`, parameters)?.[0] ?? NO_BYTES) as Buffer;
  }

  /** A writer takes its lock at once: one that starts as a reader is not allowed to wait for it. */
  transaction<Result>(purpose: 'read' | 'write', work: () => Result): Result {
    this.exec(purpose === 'write' ? 'BEGIN IMMEDIATE' : 'BEGIN');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After some faults, such as a full disk, SQLite has already rolled back.
      if (this.database.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.database.close();
  }

  private first(sql: string, parameters: Parameter[]) {
    return this.prepared(sql).raw().get(parameters) as unknown[] | undefined;
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.database.prepare<[Parameter[]]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
