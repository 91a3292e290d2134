import { once } from 'node:events';
import { connect } from 'node:net';
import pg from 'pg';
import { type DmfError, fault } from '../../core/diagnostic.js';
import {
  APPLICATION_NAME,
  backstopSeconds,
  cancellable,
  connectionFault,
  LOCK_WAIT_SECONDS,
} from '../driver-common.js';
import type { Driver, DriverOptions, Result, Row, RowFilter } from '../engine.js';
import { readPostgresType } from './catalogue.js';
import { dialect, dialectOf } from './dialect.js';
import { Pools } from './pool.js';
import type { Server, Settings } from './settings.js';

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
  const pools = new Pools(settings, threads);
  try {
    (await pools.connect()).client.release();
  } catch (error) {
    await pools.end();
    throw error;
  }
  const setLocals = localSettings(settings, timeout);
  const labelled = new WeakSet<pg.PoolClient>();

  async function withClient(
    signal: AbortSignal,
    work: (client: pg.PoolClient) => Promise<Result>,
  ): Promise<Result> {
    const { client, server } = await pools.connect();
    let isReusable = false;
    try {
      signal.throwIfAborted();
      const result = await cancellable(work(client), signal, () => cancelQuery(client, server));
      isReusable = true;
      return result;
    } catch (error) {
      const found = faultOf(error);
      isReusable = found.code === 'query';
      throw found;
    } finally {
      client.release(!isReusable);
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
        `${labelled.has(client) ? '' : labelling(client, settings)}BEGIN ${mode}; ${setLocals}`,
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
    dialect: dialectOf(pools.version),
    // The extended protocol takes one statement only, so that `COMMIT; DROP ...` cannot leave the transaction.
    read: (sql, signal, keep) =>
      withClient(signal, (client) =>
        inTransaction(client, 'READ ONLY', 'ROLLBACK', () => run(client, sql, keep, 'extended')),
      ),
    write: (statements, signal, keep) =>
      withClient(signal, (client) => {
        const query = () => run(client, statements.join(';\n'), keep);
        return inTransaction(client, '', 'COMMIT', query).catch((error) =>
          error.code === NOT_IN_A_TRANSACTION ? query() : Promise.reject(error),
        );
      }),
    close: () => pools.end(),
  };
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
    timezone: options.get('timezone'),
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
  keep?: RowFilter,
  queryMode?: 'extended',
): Promise<Result> {
  const config = { text, rowMode: 'array', queryMode } as const;
  const query = new pg.Query<[...Row]>(config);
  // Once its rows are listened for, it holds none by itself.
  query.on('row', (row, result) => {
    if (!keep || keep(row, () => columnsOf(result?.fields))) result?.addRow(row);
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
function cancelQuery(client: pg.PoolClient, { address, port }: Server): Promise<void> {
  const { processID, secretKey } = backendOf(client);
  const packet = Buffer.alloc(16);
  for (const [index, field] of [packet.length, CANCEL_REQUEST, processID, secretKey].entries())
    packet.writeInt32BE(field, index * 4);
  return new Promise((resolve) => {
    const socket = address.startsWith('/') ? connect(`${address}/.s.PGSQL.${port}`) : connect(port, address);
    socket
      .on('error', () => {})
      .on('close', () => resolve())
      .unref()
      .resume()
      .write(packet);
  });
}
