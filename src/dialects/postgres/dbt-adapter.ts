import { type DbtAdapter, refused } from '../dbt-adapter.js';
import { defaultAuthority, sslmodeIn, variablesIn } from './environment.js';

/** These have the same name in our URLs. */
const SAME_KEYS = ['sslcert', 'sslkey', 'search_path', 'role', 'channel_binding'];

const connection: DbtAdapter['connection'] = (output, { env }) => {
  const method = output.get('method');
  if (method.isSet && method.text !== 'database') throw refused(method, `${method.text}`, 'Use a password.');
  const named = output.get('sslrootcert').text || env.PGSSLROOTCERT;
  const mode =
    output.get('sslmode').text || sslmodeIn(env) || (named === 'system' ? 'verify-full' : 'prefer');
  const sslrootcert = named || (/^(require|verify)/.test(mode) ? defaultAuthority(env) : undefined);
  // To libpq, require verifies nothing unless it is given an authority. Ours always verifies.
  const sslmode = mode !== 'require' ? mode : sslrootcert ? 'verify-ca' : 'no-verify';
  return {
    scheme: 'postgres',
    host: output.get('host').requiredText,
    path: [output.get('dbname', 'database').requiredText],
    options: {
      ...Object.fromEntries(SAME_KEYS.map((key) => [key, output.get(key).text])),
      sslmode,
      sslrootcert,
      connect_timeout: output.get('connect_timeout').whole?.toString(),
      ...variablesIn(env),
    },
  };
};

export const adapter: DbtAdapter = { types: ['postgres'], connection };
