import { Socket } from 'node:net';
import pg from 'pg';
import { fault, messageOf } from '../../core/diagnostic.js';
import { connectionFault } from '../driver-common.js';
import { ADD_TLS, type Hints, type TlsMode, tlsOptions, withTlsHint } from '../tls.js';
import { hostAndPort } from '../url.js';
import { enforce } from './login.js';
import type { Server, SessionKind, Settings } from './settings.js';

const HAS_NO_TLS = /does not support SSL/;

const HINTS: Hints = [
  // The words of PostgreSQL from 14 and before it, then of poolers and hosted services.
  [
    /no encryption|SSL off|(SSL|TLS)[\w/ ]* required|connection is insecure/,
    `The server may demand TLS: ${ADD_TLS}`,
  ],
  [HAS_NO_TLS, 'Turn TLS on at the server, or do without it: sslmode=disable.'],
];

const CANNOT_CONNECT_NOW = '57P03';

const IS_READ_ONLY = "current_setting('transaction_read_only')::boolean";

/** What has to be true of a session. `prefer-standby` is `standby`, and then `any`. */
const CONDITIONS: Partial<Record<SessionKind, string>> = {
  'read-write': `NOT ${IS_READ_ONLY}`,
  'read-only': IS_READ_ONLY,
  primary: 'NOT pg_catalog.pg_is_in_recovery()',
  standby: 'pg_catalog.pg_is_in_recovery()',
};

/** One way to get a session. */
interface Candidate {
  readonly server: Server;
  readonly session: SessionKind;
  pool: pg.Pool;
}

/** Connections to the first of the servers that answers and is of the right kind. */
export class Pools {
  /** The major version, which the server names at login. */
  version = 0;
  private candidates: Candidate[];
  private readonly all: pg.Pool[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly threads: number,
  ) {
    const servers = settings.servers
      .map((server) => ({ server, place: settings.isShuffled ? Math.random() : 0 }))
      .sort((one, other) => one.place - other.place);
    const sessions: SessionKind[] =
      settings.session === 'prefer-standby' ? ['standby', 'any'] : [settings.session];
    this.candidates = sessions.flatMap((session) =>
      servers.map(({ server }) => ({
        server,
        session,
        pool: this.createPool(server, session, settings.tls),
      })),
    );
  }

  async connect(): Promise<{ client: pg.PoolClient; server: Server }> {
    const failures = new Map<Server, unknown>();
    for (const candidate of this.candidates) {
      try {
        const client = await this.connectTo(candidate);
        // It is asked first from now on, so that no query waits for a server that is down.
        this.candidates = [...new Set([candidate, ...this.candidates])];
        return { client, server: candidate.server };
      } catch (error) {
        failures.set(candidate.server, error);
        // As in libpq, a login that a server refuses is not tried on the next.
        if (error instanceof pg.DatabaseError && error.code !== CANNOT_CONNECT_NOW) break;
      }
    }
    const reasons = [...failures].map(([{ host, port }, error]) =>
      this.settings.servers.length > 1 ? `${hostAndPort(host, port)}: ${reasonOf(error)}` : reasonOf(error),
    );
    throw withTlsHint(fault('connection', `cannot connect: ${reasons.join('; ')}`), HINTS);
  }

  async end(): Promise<void> {
    await Promise.all(this.all.map((pool) => pool.end()));
  }

  private async connectTo(candidate: Candidate): Promise<pg.PoolClient> {
    const { server, session, pool } = candidate;
    try {
      return await pool.connect();
    } catch (error) {
      if (this.settings.tls !== 'optional' || !HAS_NO_TLS.test(messageOf(error))) throw error;
      if (candidate.pool === pool) candidate.pool = this.createPool(server, session, 'off');
      return candidate.pool.connect();
    }
  }

  private createPool({ host, address, port }: Server, session: SessionKind, tls: TlsMode): pg.Pool {
    const { settings } = this;
    const onParameter = ({ parameterName, parameterValue }: Record<string, string>) => {
      if (parameterName === 'server_version') this.version = Number.parseInt(parameterValue ?? '', 10) || 0;
    };
    class Client extends pg.Client {
      constructor(config?: pg.ClientConfig) {
        super(config);
        enforce(this.connection.on('parameterStatus', onParameter), settings);
      }
    }
    // As in libpq, a Unix socket has no TLS.
    const ssl = address.startsWith('/') ? undefined : tlsOptions(settings, tls);
    const pool = new pg.Pool({
      Client,
      host,
      port,
      stream: address === host ? undefined : () => socketTo(address, port),
      user: settings.user,
      password: settings.password,
      database: settings.database,
      ssl: ssl ? { ...ssl, ...settings.tlsVersions } : false,
      sslnegotiation: ssl ? settings.negotiation : 'postgres',
      options: settings.options.get('options'),
      enableChannelBinding: ssl !== undefined && settings.channelBinding !== 'disable',
      onConnect: (client) => requireKind(client, session, settings.connectMilliseconds),
      max: this.threads,
      keepAlive: true,
      allowExitOnIdle: true,
      connectionTimeoutMillis: settings.connectMilliseconds,
      types: { getTypeParser: () => (text: string) => text },
    } as pg.PoolConfig);
    this.all.push(pool);
    // A lost connection fails its query, or is replaced while idle; with no listener, its event would end the process.
    return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }
}

/** Goes to this address whichever host pg names, which is then only the name to verify. */
function socketTo(address: string, port: number): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, { connect: () => connect(port, address) });
}

async function requireKind(client: pg.ClientBase, session: SessionKind, milliseconds: number): Promise<void> {
  const condition = CONDITIONS[session];
  const query = { text: `SELECT 1 WHERE ${condition}`, query_timeout: milliseconds };
  if (condition && (await client.query(query)).rows.length === 0)
    throw new Error(`the session is not ${session}, as target_session_attrs demands`);
}

function reasonOf(error: unknown): string {
  if (/password must be a string/.test(messageOf(error))) return 'the server asks for a password';
  return connectionFault(error).message.replace(/\.$/, '');
}
