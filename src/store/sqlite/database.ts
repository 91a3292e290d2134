import Libsql from 'libsql';

/** No boolean: binding one aborts the process. */
export type Parameter = string | number | null | Buffer;

/** How long to wait for other processes. */
const PATIENCE_MS = 30_000;

/** A call of the driver costs more than a row does, and so does preparing a long statement. */
const ROWS_A_STATEMENT = 25;

/** In the sizes that `insertAll` sends. */
export const batchesOf = <Item>(items: readonly Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / ROWS_A_STATEMENT) }, (_, index) =>
    items.slice(index * ROWS_A_STATEMENT, (index + 1) * ROWS_A_STATEMENT),
  );

const NO_BYTES = Buffer.alloc(0);

/** Text crosses as bytes: the driver aborts the process on damaged UTF-8. */
const safely = (column: string) => `iif(typeof(${column}) = 'text', CAST(${column} AS BLOB), ${column})`;
const decoded = (cell: unknown) => (Buffer.isBuffer(cell) ? cell.toString() : cell);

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

  /** `into` is the statement up to its VALUES, and `after` what follows them. */
  insertAll(into: string, rows: readonly Parameter[][], after = ''): void {
    const marks = `(${rows[0]?.map(() => '?')})`;
    for (const batch of batchesOf(rows))
      this.run(`${into} VALUES ${batch.map(() => marks)} ${after}`, ...([] as Parameter[]).concat(...batch));
  }

  /** `rest` starts at FROM. */
  select<Row extends unknown[]>(columns: readonly string[], rest: string, ...parameters: Parameter[]): Row[] {
    const rows = this.prepared(`SELECT ${columns.map(safely)} ${rest}`)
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

  /** Undefined for no row. It costs a fifth of a `select`. */
  row<Row extends unknown[]>(
    columns: readonly string[],
    rest: string,
    ...parameters: Parameter[]
  ): Row | undefined {
    return this.first(`SELECT ${columns.map(safely)} ${rest}`, parameters)?.map(decoded) as Row | undefined;
  }

  value<Value>(column: string, rest: string, ...parameters: Parameter[]): Value | undefined {
    return this.row<[Value]>([column], rest, ...parameters)?.[0];
  }

  /** Empty for NULL, and for no row. */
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
      if (this.inTransaction) this.exec('ROLLBACK');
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
