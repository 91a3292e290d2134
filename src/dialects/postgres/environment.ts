import { existsSync } from 'node:fs';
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

/** The authority that libpq takes when none is named. */
export function defaultAuthority({ HOME }: Environment): string | undefined {
  const path = HOME && join(HOME, '.postgresql', 'root.crt');
  return path && existsSync(path) ? path : undefined;
}

/** PGREQUIRESSL is the older way to say it. */
export const sslmodeIn = (env: Environment): string | undefined =>
  env.PGSSLMODE || (env.PGREQUIRESSL?.startsWith('1') ? 'require' : undefined);

/** The variables that are set. They travel in the URL under their own names, so that its own options can win. */
export function variablesIn(env: Environment): Record<string, string> {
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
