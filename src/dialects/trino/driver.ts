import { errors, type Pool } from 'undici';
import { fault, messageOf } from '../../core/diagnostic.js';
import { APPLICATION_NAME, backstopSeconds, cancellable, connectionFault } from '../driver-common.js';
import type { Driver, DriverOptions, Result, Row, RowFilter } from '../engine.js';
import { ADD_TLS, type Hints, withTlsHint } from '../tls.js';
import { DEFAULT_CONNECT_MILLISECONDS } from '../url.js';
import { catalogue, readTrinoType } from './catalogue.js';
import { poolFor, type Reply, type Request, send } from './http.js';
import { type Page, readPage } from './pages.js';
import type { Settings } from './settings.js';

interface StatementResult extends Result {
  readonly startedTransaction?: string;
}

/** By Trino's own rules for comments. */
const COMMENTS_AND_OPENERS = /^(\s|\(|--[^\r\n]*|\/\*[\s\S]*?\*\/)*/;

/** Trino takes one statement at a time, and its grammar has no place for a write in any of these. */
const QUERY = /^(SELECT|WITH|VALUES|TABLE|SHOW|DESCRIBE|DESC)\b/i;

/** A port that speaks HTTPS hangs up on plain HTTP, or answers it with a TLS alert. */
const WITHOUT_TLS: Hints = [
  [/other side closed|ECONNRESET|does not match the HTTP/, `If this port speaks HTTPS, ${ADD_TLS}`],
];

/** Trino's own words for a login over HTTP, and those of proxies. */
const DEMANDS_TLS = /over HTTP is not enabled|insecure authentication|HTTPS (port|server)/i;

export async function open(settings: Settings, { threads, timeout }: DriverOptions): Promise<Driver> {
  const pool = await connect(settings, threads);
  const ask = (request: Request, signal: AbortSignal) =>
    send(pool, request, signal, settings.connectMilliseconds);
  const headers = headersOf(settings, timeout);
  const cancelTimeout = () =>
    AbortSignal.timeout(Math.min(settings.connectMilliseconds, DEFAULT_CONNECT_MILLISECONDS));

  function run(
    sql: string,
    signal: AbortSignal,
    transaction = 'NONE',
    keep?: RowFilter,
  ): Promise<StatementResult> {
    let request: Request | undefined = {
      method: 'POST',
      path: '/v1/statement',
      headers: { ...headers, 'X-Trino-Transaction-Id': transaction },
      body: sql.trimEnd().replace(/;$/, ''),
    };

    async function follow(): Promise<StatementResult> {
      const pages: Page[] = [];
      let startedTransaction: string | undefined;
      while (request) {
        const reply = await ask(request, signal);
        if (settings.tls === 'off') refuseIfTlsIsDemanded(reply);
        const page = readPage(reply, settings);
        const columns = () => resultOf([...pages, page]).columns;
        pages.push({ ...page, data: page.data?.filter((row) => !keep || keep(row.map(textOf), columns)) });
        startedTransaction ??= reply.headers['x-trino-started-transaction-id']?.toString();
        request = page.nextUri ? { method: 'GET', path: pathOf(page.nextUri), headers } : undefined;
      }
      return { ...resultOf(pages), startedTransaction };
    }

    const cancel = () => request?.method === 'GET' && ask({ ...request, method: 'DELETE' }, cancelTimeout());
    const work = follow().catch((error) =>
      Promise.reject(connectionFault(error, 'the connection was lost: ')),
    );
    return cancellable(work, signal, cancel);
  }

  /** EXPLAIN ANALYZE carries out the statement that it explains. */
  async function explain(sql: string, signal: AbortSignal): Promise<Result> {
    const { startedTransaction } = await run('START TRANSACTION READ ONLY', signal);
    if (!startedTransaction) throw fault('connection', 'the server started no read-only transaction');
    try {
      return await run(sql, signal, startedTransaction);
    } finally {
      // A transaction that is left behind expires.
      await run('ROLLBACK', signal, startedTransaction).catch(() => {});
    }
  }

  return {
    async read(sql, signal, keep) {
      if (sql === catalogue.session) return withClockAdvanced(() => run(sql, signal));
      const start = sql.replace(COMMENTS_AND_OPENERS, '');
      if (QUERY.test(start)) return run(sql, signal, 'NONE', keep);
      if (/^EXPLAIN\b/i.test(start)) return explain(sql, signal);
      throw fault('query', 'Only a query can run on a read-only connection');
    },
    // Most connectors can write only outside a transaction.
    async write(statements, signal, keep) {
      let result: Result = { columns: [], rows: [] };
      for (const sql of statements) result = await run(sql, signal, 'NONE', keep);
      return result;
    },
    close: () => pool.destroy(),
  };
}

/** Any answer shows that the server is there; the first statement tries the login. */
async function connect(settings: Settings, threads: number): Promise<Pool> {
  const pool = poolFor(settings, threads);
  const limit = AbortSignal.timeout(settings.connectMilliseconds);
  try {
    await send(pool, { method: 'GET', path: '/v1/info' }, limit);
    return pool;
  } catch (error) {
    await pool.destroy();
    if (limit.aborted || error instanceof errors.ConnectTimeoutError)
      throw fault('connection', `cannot connect: no answer in ${settings.connectMilliseconds / 1000} s`);
    if (!/wrong version number|packet length too long/.test(messageOf(error)))
      throw withTlsHint(
        connectionFault(error, 'cannot connect: '),
        settings.tls === 'off' ? WITHOUT_TLS : [],
      );
    throw fault('connection', 'cannot connect: the server does not speak TLS on this port', {
      hint: 'Use its HTTPS port. With sslmode=disable, a password or token is sent in the clear.',
    });
  }
}

function refuseIfTlsIsDemanded({ status, headers, body }: Reply): void {
  if (status === 200 || !(DEMANDS_TLS.test(body) || String(headers.location).startsWith('https:'))) return;
  throw fault('connection', `the request was refused (HTTP ${status}): the server demands TLS`, {
    hint: `Use its HTTPS port, and ${ADD_TLS}`,
  });
}

function headersOf(
  { user, password, token, path, options }: Settings,
  timeout: number,
): Record<string, string> {
  const login = Buffer.from(`${user ?? APPLICATION_NAME}:${password}`).toString('base64');
  const headers = {
    Authorization: token ? `Bearer ${token}` : password && `Basic ${login}`,
    'Content-Type': 'text/plain; charset=utf-8',
    'User-Agent': APPLICATION_NAME,
    // A token names its own user.
    'X-Trino-User': user ?? (token ? undefined : APPLICATION_NAME),
    'X-Trino-Catalog': path[0],
    'X-Trino-Schema': path[1],
    'X-Trino-Source': options.get('source') ?? APPLICATION_NAME,
    'X-Trino-Client-Tags': options.get('client_tags'),
    'X-Trino-Time-Zone': 'UTC',
    // Without it, times are cut to milliseconds.
    'X-Trino-Client-Capabilities': 'PARAMETRIC_DATETIME',
    'X-Trino-Session': `query_max_run_time=${backstopSeconds(timeout)}s`,
  };
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}

/** Trino's clock stands at a query's submission. After a wait in its queue, every table would look fresher. */
async function withClockAdvanced(readSession: () => Promise<Result>): Promise<Result> {
  const submitted = performance.now();
  const { columns, rows } = await readSession();
  const waited = Math.round((performance.now() - submitted) * 1000);
  return {
    columns,
    rows: rows.map(([clock, ...rest]) => [clock ? String(Number(clock) + waited) : null, ...rest]),
  };
}

/** The host is dropped: behind a proxy it is often wrong, and the login must not follow it. */
function pathOf(uri: string): string {
  const { pathname, search } = new URL(uri);
  return pathname + search;
}

function resultOf(pages: readonly Page[]): Result {
  const columns = pages.find((page) => page.columns)?.columns ?? [];
  return {
    columns: columns.map(({ name, type }) => ({ name, type: readTrinoType(type) })),
    rows: pages.flatMap(({ data = [] }) => data.map((row): Row => row.map(textOf))),
    isReceipt: pages.some(({ updateType }) => updateType),
  };
}

function textOf(value: unknown): string | null {
  return value === null || typeof value === 'string' ? value : JSON.stringify(value);
}
