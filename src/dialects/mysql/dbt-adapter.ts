import type { DbtAdapter } from '../dbt-adapter.js';

/** These have the same name in our URLs. */
const TLS_KEYS = ['ssl_mode', 'ssl_ca', 'ssl_cert', 'ssl_key'];

const connection: DbtAdapter['connection'] = (output) => {
  const tls = Object.fromEntries(TLS_KEYS.map((key) => [key, output.get(key).text]));
  const fallback = Object.values(tls).some(Boolean) ? undefined : 'prefer';
  return {
    scheme: 'mysql',
    host: output.get('server', 'host').text ?? 'localhost',
    // As in dbt, no database is opened: the profile's is where models go, and need not exist yet.
    path: [],
    options: {
      socket: output.get('unix_socket').text,
      sslmode: output.get('ssl_disabled').flag ? 'disable' : fallback,
      ...tls,
    },
  };
};

export const adapter: DbtAdapter = { types: ['mysql', 'mariadb'], connection };
