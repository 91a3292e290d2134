import { once } from 'node:events';
import { connect } from 'node:net';
import pg from 'pg';
import { type DmfError, fault, messageOf } from '../../core/diagnostic.js';
import type { Driver, DriverOptions, Result, Row, Sieve } from '../engine.js';
import {
  APPLICATION_NAME,
  backstopSeconds,
  cancellable,
  connectionFault,
  LOCK_WAIT_SECONDS,
} from '../manners.js';
import { type TlsMode, tlsOptions } from '../tls.js';
import type { ServerUrl } from '../url.js';
import { readPostgresType } from './catalogue.js';
import { dialect, dialectOf } from './dialect.js';

interface Settings extends ServerUrl {
  readonly host: string;
  readonly port: number;
  readonly database?: string;
  readonly tls: TlsMode;
  readonly connectMilliseconds: number;
}

const TYPE_NAMES: Readonly<Record<number, string>> = {
  16: 'boolean',
  20: 'bigint',
  21: 'smallint',
  23: 'integer',
  25: 'text',
  700: 'real',
  701: 'double precision',
  1042: 'character',
  1043: 'character varying',
  1082: 'date',
  1114: 'timestamp without time zone',
  1184: 'timestamp with time zone',
  1700: 'numeric',
};

const NOT_IN_A_TRANSACTION = '25001';

export async function open(settings: Settings, { threads, timeout }: DriverOptions): Promise<Driver> {
  const { pool, version } = await connectedPool(settings, threads);
  const prelude = localSettings(settings, timeout);
  const labelled = new WeakSet<pg.PoolClient>();

  async function withClient(
    signal: AbortSignal,
    work: (client: pg.PoolClient) => Promise<Result>,
  ): Promise<Result> {
    const client = await pool.connect().catch((error) => {
      throw connectionFault(error, 'cannot connect: ');
    });
    let isSound = false;
    try {
      signal.throwIfAborted();
      const result = await cancellable(work(client), signal, () => cancelQuery(client, settings));
      isSound = true;
      return result;
    } catch (error) {
      const found = faultOf(error);
      isSound = found.code === 'query';
      throw found;
    } finally {
      client.release(!isSound);
    }
  }

  async function inTransaction(
    client: pg.PoolClient,
    mode: string,
    end: string,
    query: () => Promise<Result>,
  ) {
    try {
      await client.query(
        `${labelled.has(client) ? '' : labelling(client, settings)}BEGIN ${mode}; ${prelude}`,
      );
      labelled.add(client);
      const result = await query();
      await client.query(end);
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => {});
      throw error;
    }
  }

  return {
    dialect: dialectOf(version),
    // The extended protocol takes one statement only, so that `COMMIT; DROP ...` cannot leave the transaction.
    read: (sql, signal, sieve) =>
      withClient(signal, (client) =>
        inTransaction(client, 'READ ONLY', 'ROLLBACK', () => run(client, sql, sieve, 'extended')),
      ),
    write: (statements, signal, sieve) =>
      withClient(signal, (client) => {
        const query = () => run(client, statements.join(';\n'), sieve);
        return inTransaction(client, '', 'COMMIT', query).catch((error) =>
          error.code === NOT_IN_A_TRANSACTION ? query() : Promise.reject(error),
        );
      }),
    close: () => pool.end(),
  };
}

async function connectedPool(
  settings: Settings,
  threads: number,
): Promise<{ pool: pg.Pool; version: number }> {
  const { host, port, user, password, database, options, tls } = settings;
  let version = 0;
  // The server names its version at login, which saves a query.
  class Client extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      super(config);
      this.connection.on('parameterStatus', ({ parameterName, parameterValue }) => {
        if (parameterName === 'server_version') version = Number.parseInt(parameterValue, 10) || 0;
      });
    }
  }
  const pool = new pg.Pool({
    Client,
    host,
    port,
    user,
    password,
    database,
    ssl: tlsOptions(settings, tls) ?? false,
    options: options.get('options'),
    enableChannelBinding: options.get('channel_binding') === 'require',
    max: threads,
    keepAlive: true,
    allowExitOnIdle: true,
    connectionTimeoutMillis: settings.connectMilliseconds,
    types: { getTypeParser: () => (text: string) => text },
  } as pg.PoolConfig);
  // A lost connection fails its query, or is replaced while idle; unheard, its event would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  try {
    (await pool.connect()).release();
    return { pool, version };
  } catch (error) {
    await pool.end();
    if (tls === 'optional' && /does not support SSL/.test(messageOf(error)))
      return connectedPool({ ...settings, tls: 'off' }, threads);
    const lacksPassword = /password must be a string/.test(messageOf(error));
    throw connectionFault(lacksPassword ? 'the server asks for a password' : error, 'cannot connect: ');
  }
}

const labelOf = (options: Settings['options']) => options.get('application_name') ?? APPLICATION_NAME;

const backendOf = (client: pg.PoolClient) => client as unknown as { processID: number; secretKey: number };

/** Labels the session only if it is ours alone: a pooler, which makes up its own process ids, would pass the label on. */
function labelling(client: pg.PoolClient, { options }: Settings): string {
  const label = `set_config('application_name', ${dialect.string(labelOf(options))}, false)`;
  return `BEGIN; SELECT ${label} WHERE pg_backend_pid() = ${backendOf(client).processID}; COMMIT; `;
}

/** Set for each transaction, since a pooler hands the connection on to other programs. */
function localSettings({ options }: Settings, timeout: number): string {
  const values = {
    statement_timeout: `${backstopSeconds(timeout)}s`,
    lock_timeout: `${LOCK_WAIT_SECONDS}s`,
    application_name: labelOf(options),
    jit: 'off',
    datestyle: 'ISO',
    extra_float_digits: '3',
    search_path: options.get('search_path'),
    role: options.get('role'),
  };
  const settings = Object.entries(values).flatMap(([name, value]) =>
    value ? `set_config('${name}', ${dialect.string(value)}, true)` : [],
  );
  // Taking a snapshot also makes READ ONLY final for the transaction.
  return `SELECT ${settings.join(', ')}`;
}

async function run(
  client: pg.PoolClient,
  text: string,
  sieve?: Sieve,
  queryMode?: 'extended',
): Promise<Result> {
  const config = { text, rowMode: 'array', queryMode } as const;
  const query = new pg.Query<[...Row]>(config);
  // Once its rows are listened for, it holds none by itself.
  query.on('row', (row, result) => {
    if (!sieve || sieve(row, () => columnsOf(result?.fields))) result?.addRow(row);
  });
  const [results] = await once(client.query(query), 'end');
  const { fields, rows = [] }: Partial<pg.QueryResult> = [results].flat().at(-1) ?? {};
  return { columns: columnsOf(fields), rows };
}

const columnsOf = (fields: readonly pg.FieldDef[] = []) =>
  fields.map(({ name, dataTypeID }) => ({ name, type: readPostgresType(TYPE_NAMES[dataTypeID] ?? 'other') }));

function faultOf(error: unknown): DmfError {
  if (!(error instanceof pg.DatabaseError)) return connectionFault(error, 'the connection was lost: ');
  const { code = '', message, hint } = error;
  if (code === '55P03') return fault('timeout', `a table stayed locked for ${LOCK_WAIT_SECONDS} seconds`);
  if (code === '57014') return fault('timeout', message);
  if (/^(08|57P)/.test(code)) return connectionFault(error, 'the connection was lost: ');
  return fault('query', message, { hint });
}

const CANCEL_REQUEST = 80_877_102;

/** The protocol's own request, which needs no login and which poolers pass on. */
function cancelQuery(client: pg.PoolClient, { host, port }: Settings): Promise<void> {
  const { processID, secretKey } = backendOf(client);
  const packet = Buffer.alloc(16);
  for (const [index, field] of [packet.length, CANCEL_REQUEST, processID, secretKey].entries())
    packet.writeInt32BE(field, index * 4);
  return new Promise((resolve) => {
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    socket
      .on('error', () => {})
      .on('close', () => resolve())
      .unref()
      .resume()
      .write(packet);
  });
}
