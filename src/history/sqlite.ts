import Libsql from 'libsql';

/** No boolean: binding one aborts the process. */
export type Parameter = string | number | null;

/** How long to wait for other processes. */
const PATIENCE_MS = 30_000;

/**
 * One SQLite file. It keeps the rollback journal: every finished run is then in the file itself,
 * which can be copied alone, and read from a folder that cannot be written.
 */
export class Sqlite {
  private readonly database: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<[Parameter[]]>>();

  constructor(path: string) {
    this.database = new Libsql(path);
    this.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
  }

  get inTransaction(): boolean {
    return this.database.inTransaction;
  }

  exec(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, ...parameters: Parameter[]): void {
    this.prepared(sql).run(parameters);
  }

  /** Gives the id of the new row. */
  insert(sql: string, ...parameters: Parameter[]): number {
    return Number(this.prepared(sql).run(parameters).lastInsertRowid);
  }

  /** `rest` starts at FROM. Text crosses as bytes: the driver aborts the process on damaged UTF-8. */
  select<Row extends unknown[]>(columns: readonly string[], rest: string, ...parameters: Parameter[]): Row[] {
    const safe = columns.map((name) => `iif(typeof(${name}) = 'text', CAST(${name} AS BLOB), ${name})`);
    const rows = this.prepared(`SELECT ${safe.join(', ')} ${rest}`)
      .raw()
      .all(parameters) as unknown[][];
    return rows.map((row) => row.map((cell) => (Buffer.isBuffer(cell) ? cell.toString() : cell)) as Row);
  }

  value<Value>(column: string, rest: string, ...parameters: Parameter[]): Value | undefined {
    return this.select<[Value]>([column], rest, ...parameters)[0]?.[0];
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
      if (this.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.statements.clear();
    this.database.close();
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.database.prepare<[Parameter[]]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
