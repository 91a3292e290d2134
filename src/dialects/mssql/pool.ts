import { TLSSocket } from 'node:tls';
import mssql from 'mssql';
import type { Connection } from 'tedious';
import { APPLICATION_NAME, backstopSeconds } from '../driver-common.js';
import type { DriverOptions } from '../engine.js';
import { tlsOptions } from '../tls.js';
import type { Settings } from './settings.js';

export function configOf(settings: Settings, { threads, timeout }: DriverOptions): mssql.config {
  const { host, port, instance, user, password, database, options, tls, isStrict } = settings;
  const { rejectUnauthorized = true, ca, cert, key } = tlsOptions(settings, tls) ?? {};
  return {
    server: host,
    port,
    user,
    password,
    database,
    domain: options.get('domain'),
    connectionTimeout: settings.connectMilliseconds,
    requestTimeout: backstopSeconds(timeout) * 1000,
    arrayRowMode: true,
    pool: { max: threads, createTimeoutMillis: settings.connectMilliseconds + 1000 },
    options: {
      instanceName: port === undefined ? instance : undefined,
      appName: options.get('application_name') ?? options.get('applicationname') ?? APPLICATION_NAME,
      encrypt: isStrict ? 'strict' : tls !== 'off',
      trustServerCertificate: !rejectUnauthorized,
      serverName: options.get('hostnameincertificate'),
      cryptoCredentialsDetails: { ca, cert, key },
      readOnlyIntent: settings.isReadIntent,
      multiSubnetFailover: settings.isMultiSubnet,
    },
  };
}

/**
 * Left alone, tedious sends the password in the clear to a server that says it cannot encrypt,
 * and with `strict` it lets NODE_TLS_REJECT_UNAUTHORIZED turn verifying off.
 */
function requireTls(connection: Connection, { isStrict }: Settings): void {
  const logIn = connection.sendLogin7Packet.bind(connection);
  connection.sendLogin7Packet = () => {
    const { socket, messageIo } = connection;
    if (isStrict && !(socket instanceof TLSSocket && socket.authorized))
      throw new Error("the server's certificate was not verified");
    if (!isStrict && !messageIo.tlsNegotiationComplete)
      throw new Error('the server does not encrypt; to allow that, add encrypt=false');
    logIn();
  };
}

export interface Pool {
  readonly pool: mssql.ConnectionPool;
  close(): Promise<void>;
}

export async function connect(settings: Settings, options: DriverOptions): Promise<Pool> {
  const connections = new Set<Connection>();
  const pool = new mssql.ConnectionPool({
    ...configOf(settings, options),
    beforeConnect(connection) {
      connections.add(connection.on('end', () => connections.delete(connection)));
      if (['verified', 'unverified'].includes(settings.tls)) requireTls(connection, settings);
    },
  });
  // A lost connection fails its query, or is replaced while idle; with no listener, its event would end the process.
  await pool.on('error', () => {}).connect();
  return {
    pool,
    close() {
      // The pool would wait for a query whose server ignored the cancel.
      for (const connection of connections) connection.close();
      return pool.close();
    },
  };
}
