import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import type { SecureVersion } from 'node:tls';
import { fault } from '../../core/diagnostic.js';
import { TLS_OPTIONS, type TlsMode, tlsMode } from '../tls.js';
import {
  COMMON_OPTIONS,
  choice,
  DEFAULT_CONNECT_MILLISECONDS,
  hostAndPort,
  parseServerUrl,
  SAFER_ON,
  type ServerUrl,
  timeLimit,
} from '../url.js';
import { libpqModes, VARIABLES } from './environment.js';
import { allowedMethods, type LoginRules } from './login.js';
import { quoted } from './search-path.js';

export interface Server {
  /** The name that its certificate and the password file know it by. */
  readonly host: string;
  /** Where it is reached: a name, an IP address or a socket's folder. */
  readonly address: string;
  readonly port: number;
}

const SESSIONS = {
  any: 'any',
  'prefer-standby': 'prefer-standby',
  'read-write': 'read-write',
  'read-only': 'read-only',
  primary: 'primary',
  standby: 'standby',
} as const;

export type SessionKind = keyof typeof SESSIONS;

export interface Settings extends LoginRules {
  readonly servers: readonly Server[];
  readonly isShuffled: boolean;
  readonly session: SessionKind;
  readonly user?: string;
  readonly password?: string;
  readonly database?: string;
  /** The URL's, and the variables' for those that it lacks. */
  readonly options: ReadonlyMap<string, string>;
  readonly tls: TlsMode;
  readonly tlsVersions: { readonly minVersion?: SecureVersion; readonly maxVersion?: SecureVersion };
  readonly negotiation?: 'postgres' | 'direct';
  readonly connectMilliseconds: number;
  readonly describedServers: string;
  readonly describedDatabase?: string;
}

const DEFAULT_PORT = 5432;

/** Protections that we cannot give, each with the values that do not ask for it. */
const UNSUPPORTED: Readonly<Record<string, { harmless: readonly string[]; hint: string }>> = {
  service: { harmless: [], hint: 'Name the service with PGSERVICE.' },
  gssencmode: { harmless: ['disable', 'prefer'], hint: 'Encrypt with sslmode=verify-full.' },
  requirepeer: { harmless: [], hint: 'Verify the server over TCP, with sslmode=verify-full.' },
  sslcrldir: { harmless: [], hint: 'Name one revocation list with sslcrl.' },
  sslcertmode: { harmless: ['allow', 'disable'], hint: 'Have the server demand the certificate.' },
  sslsni: { harmless: ['1'], hint: "The host's name is always sent with TLS." },
  min_protocol_version: { harmless: ['3.0'], hint: 'The protocol is 3.0.' },
};

const TLS_VERSIONS = {
  TLSv1: 'TLSv1',
  'TLSv1.1': 'TLSv1.1',
  'TLSv1.2': 'TLSv1.2',
  'TLSv1.3': 'TLSv1.3',
} as const;

const OPTIONS = [
  ...new Set([...COMMON_OPTIONS, ...TLS_OPTIONS, ...Object.keys(VARIABLES)]),
  'search_path',
  'role',
  'pgbouncer',
  'schema',
];

export const parse = (text: string): ServerUrl =>
  parseServerUrl(text, OPTIONS, {
    unlisted: Object.values(VARIABLES).map((name) => name.toLowerCase()),
    takesSeveralHosts: true,
  });

/** The parts of the URL's address, under the names of the options that can replace them. */
function addressOptions(url: ServerUrl): [string, string][] {
  const addresses = [url, ...url.otherHosts];
  return [
    ['host', addresses.map(({ host }) => host).join()],
    ['port', addresses.map(({ port }) => port).join()],
    ['dbname', url.path[0] ?? ''],
    ['user', url.user ?? ''],
    ['password', url.password ?? ''],
  ];
}

/** A host that is given no port has the default one, or the only one given. */
function serversOf(options: ReadonlyMap<string, string>): Server[] {
  const [hosts = [], addresses = [], ports = []] = ['host', 'hostaddr', 'port'].map((name) =>
    options.get(name) ? options.get(name)?.split(',') : [],
  );
  const length = Math.max(hosts.length, addresses.length, 1);
  if ([hosts, addresses, ports.length > 1 ? ports : []].some((list) => ![0, length].includes(list.length)))
    throw fault('usage', 'The lists of host, hostaddr and port differ in length');
  return Array.from({ length }, (_, index) => {
    const address = addresses[index];
    const port = Number(ports[ports.length > 1 ? index : 0] || DEFAULT_PORT);
    if (address && !isIP(address)) throw fault('usage', 'hostaddr or PGHOSTADDR must be an IP address');
    if (!(Number.isInteger(port) && port > 0 && port <= 65_535))
      throw fault('usage', 'port or PGPORT must be a number from 1 to 65535');
    const host = hosts[index] || address || 'localhost';
    return { host, address: address || host, port };
  });
}

const THIS_MACHINE = /^(localhost|127\.0\.0\.1|::1|((\/var)?\/run\/postgresql|\/tmp)\/?)$/;

/** Stored checks derive their ids from this, so variables that lead where the URL alone does leave it as it is. */
function described(own: ReadonlyMap<string, string>, servers: readonly Server[], database?: string) {
  const namesHost = own.get('host') || own.get('hostaddr');
  const describedServers = servers
    .map(({ host, port }) => hostAndPort(!namesHost && THIS_MACHINE.test(host) ? 'localhost' : host, port))
    .join();
  const isMoved =
    describedServers !==
    serversOf(own)
      .map(({ host, port }) => hostAndPort(host, port))
      .join();
  const namesDatabase = own.get('dbname') || own.get('user');
  return { describedServers, describedDatabase: isMoved || namesDatabase ? database : undefined };
}

export const describe = ({ describedServers, describedDatabase }: Settings): string =>
  `postgres://${describedServers}${describedDatabase === undefined ? '' : `/${describedDatabase}`}`;

export function settingsOf(url: ServerUrl): Settings {
  const own = new Map([...addressOptions(url), ...url.options]);
  const options = new Map(own);
  /** What the user called each option that a variable supplies. */
  const variables = new Map<string, string>();
  for (const [option, variable] of Object.entries(VARIABLES)) {
    const value = url.options.get(variable.toLowerCase());
    if (!value || own.get(option)) continue;
    options.set(option, value);
    variables.set(option, variable);
  }
  const source = (option: string) => variables.get(option) ?? option;

  if (variables.has('service')) {
    throw fault(
      'usage',
      `PGSERVICE=${options.get('service')} is not defined, or has a setting that is not supported`,
      {
        hint: 'Define it in PGSERVICEFILE, ~/.pg_service.conf or PGSYSCONFDIR/pg_service.conf, with options that a PG variable stands for.',
      },
    );
  }
  if (options.get('sslcertmode') === 'disable')
    for (const file of ['sslcert', 'sslkey']) options.delete(file);

  // Prisma's two options. Nothing that we send needs to change for a pooler.
  choice(url, 'pgbouncer', SAFER_ON);
  const schema = options.get('schema');
  if (schema && !options.get('search_path')) options.set('search_path', quoted(schema));

  const bindings = { disable: 'disable', prefer: 'prefer', require: 'require' } as const;
  const channelBinding = choice(url, source('channel_binding'), bindings) ?? 'disable';
  const wantsTls = ['sslrootcert', 'sslcert', 'sslcrl', 'ssl_min_protocol_version'].some((name) =>
    options.has(name),
  );
  dropMissingFiles(url, options);
  const tls = tlsOf(url, options) ?? (wantsTls || channelBinding !== 'disable' ? 'optional' : 'off');
  const negotiation = choice(url, source('sslnegotiation'), {
    postgres: 'postgres',
    direct: 'direct',
  } as const);
  if (negotiation === 'direct' && (tls === 'off' || tls === 'optional'))
    throw fault('usage', `${source('sslnegotiation')}=direct needs an sslmode that demands TLS`);

  const servers = serversOf(options);
  const sockets = servers.filter(({ address }) => address.startsWith('/')).length;
  const usesTls = tls !== 'off' && sockets < servers.length;
  // As in libpq, these ask for nothing on a connection that they do not concern.
  const applies: Record<string, boolean> = {
    requirepeer: sockets > 0,
    sslsni: usesTls,
    sslcrldir: usesTls && (tls === 'authority' || tls === 'verified'),
  };
  for (const [option, { harmless, hint }] of Object.entries(UNSUPPORTED)) {
    const value = url.written(source(option).toLowerCase()).find((found) => !harmless.includes(found));
    if (value && applies[option] !== false)
      throw fault('usage', `${source(option)}=${value} is not supported`, { hint });
  }

  const user = options.get('user') || undefined;
  // With no database named, PostgreSQL takes the user's.
  const database = options.get('dbname') || user;
  return {
    ...described(own, servers, database),
    servers,
    isShuffled: choice(url, source('load_balance_hosts'), { disable: false, random: true }) ?? false,
    session: choice(url, source('target_session_attrs'), SESSIONS) ?? 'any',
    user,
    password: options.get('password') || undefined,
    database,
    options,
    tls,
    tlsVersions: {
      minVersion: choice(url, source('ssl_min_protocol_version'), TLS_VERSIONS),
      maxVersion: choice(url, source('ssl_max_protocol_version'), TLS_VERSIONS),
    },
    negotiation,
    channelBinding,
    methods: allowedMethods(url.written(source('require_auth').toLowerCase())),
    connectMilliseconds: timeLimit(url, source('connect_timeout'), 'seconds') ?? DEFAULT_CONNECT_MILLISECONDS,
  };
}

/** As libpq does, carries on without a variable's file that is missing, unless the mode needs it. */
function dropMissingFiles(url: ServerUrl, options: Map<string, string>): void {
  const mode = url.options.get('sslmode') ?? url.options.get('ssl') ?? options.get('sslmode') ?? 'prefer';
  const isMissing = (option: string) => {
    const path = options.get(option);
    return path && !url.options.has(option) && path !== 'system' && !existsSync(path);
  };
  if (isMissing('sslcrl')) options.delete('sslcrl');
  if (isMissing('sslrootcert') && !/^verify-/i.test(mode)) options.delete('sslrootcert');
  // A certificate without its key is an error where TLS is demanded.
  const needsKey = options.has('sslcert') && !/^(allow|prefer)$/i.test(mode);
  if (isMissing('sslcert') || (isMissing('sslkey') && !needsKey))
    for (const file of ['sslcert', 'sslkey']) options.delete(file);
}

/** The URL's mode if it has one. Else the variables', which mean what they mean to libpq. */
function tlsOf(url: ServerUrl, options: ReadonlyMap<string, string>): TlsMode | undefined {
  const authority = options.get('sslrootcert');
  const own = tlsMode(url);
  const named = own ?? choice(url, 'PGSSLMODE', libpqModes(authority !== undefined));
  if (authority === 'system' && named === 'authority') {
    throw fault('usage', 'sslrootcert=system needs sslmode=verify-full', {
      hint: 'Anyone can get a certificate from a public authority, so its name has to be checked.',
    });
  }
  if (authority === 'system' && !own && named !== 'off') return 'verified';
  // To libpq, ssl=true is sslmode=require, and replaces an sslmode before it.
  const last = [...url.options].filter(([name]) => name === 'ssl' || name === 'sslmode').at(-1);
  if (last?.join('=') === 'ssl=true' && (named === 'off' || named === 'optional'))
    return authority === 'system' ? 'verified' : libpqModes(authority !== undefined).require;
  return named;
}
