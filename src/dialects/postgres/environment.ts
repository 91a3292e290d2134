import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../engine.js';
import { MODES, type TlsModes, tlsMode } from '../tls.js';
import type { ServerUrl } from '../url.js';

/** libpq's variables, by the option that each stands for. The driver reads PGPASSFILE itself. */
export const VARIABLES = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  service: 'PGSERVICE',
  options: 'PGOPTIONS',
  timezone: 'PGTZ',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  target_session_attrs: 'PGTARGETSESSIONATTRS',
  load_balance_hosts: 'PGLOADBALANCEHOSTS',
  channel_binding: 'PGCHANNELBINDING',
  require_auth: 'PGREQUIREAUTH',
  requirepeer: 'PGREQUIREPEER',
  gssencmode: 'PGGSSENCMODE',
  min_protocol_version: 'PGMINPROTOCOLVERSION',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcertmode: 'PGSSLCERTMODE',
  sslcrl: 'PGSSLCRL',
  sslcrldir: 'PGSSLCRLDIR',
  sslsni: 'PGSSLSNI',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
} as const;

/** To libpq, `require` verifies nothing unless it is given an authority. Ours always verifies. */
export const libpqModes = (hasAuthority: boolean): TlsModes => ({
  ...MODES,
  require: hasAuthority ? 'authority' : 'unverified',
});

const BY_OPTION = new Map<string, string>(Object.entries(VARIABLES));

/** libpq's options that choose no server and protect nothing. */
const IGNORED = /^(keepalives\w*|tcp_user_timeout|client_encoding|fallback_application_name)=/;

/** Puts the service's settings over the variables. A PGSERVICE that cannot be used stays, to be refused. */
function withService(env: Environment): Environment {
  if (!env.PGSERVICE) return env;
  const home = env.HOME && join(env.HOME, '.pg_service.conf');
  const system = env.PGSYSCONFDIR && join(env.PGSYSCONFDIR, 'pg_service.conf');
  try {
    for (const path of [env.PGSERVICEFILE || home, system]) {
      if (!path || (path !== env.PGSERVICEFILE && !existsSync(path))) continue;
      const sections = readFileSync(path, 'utf8').split(/^\s*(?=\[)/m);
      const section = sections.find((text) => text.startsWith(`[${env.PGSERVICE}]`));
      if (!section) continue;
      const lines = section.split('\n').map((line) => line.trim());
      const settings = lines.slice(1).filter((line) => /^[^#]/.test(line) && !IGNORED.test(line));
      const pairs = settings
        .map((line) => line.split(/=(.*)/))
        .map(([key = '', value]) => [BY_OPTION.get(key), value]);
      if (pairs.some((pair) => pair.includes(undefined))) break;
      // Of a repeated key, libpq takes the first value.
      return {
        ...env,
        PGSERVICE: undefined,
        ...Object.fromEntries(pairs.filter(([, value]) => value).reverse()),
      };
    }
  } catch {
    // A file that cannot be read defines no service.
  }
  return env;
}

/** The authority that libpq takes when the connection names none. */
export function defaultAuthority(env: Environment): string | undefined {
  const { HOME, PGSSLROOTCERT } = withService(env);
  if (PGSSLROOTCERT) return PGSSLROOTCERT;
  const path = HOME && join(HOME, '.postgresql', 'root.crt');
  return path && existsSync(path) ? path : undefined;
}

/** PGREQUIRESSL is the older way to say it. */
export function sslmodeIn(env: Environment): string | undefined {
  const { PGSSLMODE, PGREQUIRESSL, PGSSLROOTCERT } = withService(env);
  if (PGSSLMODE) return PGSSLMODE;
  if (PGSSLROOTCERT === 'system') return 'verify-full';
  return PGREQUIRESSL?.startsWith('1') ? 'require' : undefined;
}

/** The variables that are set. They travel in the URL under their own names, so that its own options can win. */
export function variablesIn(given: Environment): Record<string, string> {
  const env = { ...withService(given) };
  // To libpq a negative time is no limit, as 0 is.
  env.PGCONNECT_TIMEOUT &&= env.PGCONNECT_TIMEOUT.replace(/^\s*-\d+\s*$/, '0');
  return Object.fromEntries(
    Object.values(VARIABLES).flatMap((name) => (env[name] ? [[name, env[name]]] : [])),
  );
}

export function withEnvironment(text: string, url: ServerUrl, env: Environment): string {
  const PGSSLMODE = sslmodeIn(env);
  const takesMode = PGSSLMODE && !tlsMode(url);
  const PGSSLROOTCERT = env.PGSSLROOTCERT || (takesMode ? defaultAuthority(env) : undefined);
  const pairs = Object.entries(variablesIn({ ...env, PGSSLMODE, PGSSLROOTCERT })).map(
    ([name, value]) => `${name}=${encodeURIComponent(value)}`,
  );
  if (pairs.length === 0) return text;
  return (url.options.size > 0 ? `${text}&` : text.replace(/\??$/, '?')) + pairs.join('&');
}
