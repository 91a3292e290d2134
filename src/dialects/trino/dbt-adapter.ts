import { type DbtAdapter, type ProfileServer, type ProfileValue, refused } from '../dbt-adapter.js';

const LOGINS: Readonly<Record<string, (output: ProfileValue) => ProfileServer['options']>> = {
  none: () => ({}),
  ldap: () => ({}),
  jwt: (output) => ({ access_token: output.get('jwt_token').requiredText }),
  certificate: (output) => ({
    sslcert: output.get('client_certificate').requiredText,
    sslkey: output.get('client_private_key').requiredText,
  }),
};

const connection: DbtAdapter['connection'] = (output) => {
  const method = output.get('method').text ?? 'none';
  const login = Object.hasOwn(LOGINS, method) ? LOGINS[method] : undefined;
  if (!login) throw refused(output.get('method'), method, `Use ${Object.keys(LOGINS).join(', ')}.`);
  const other = output.get('impersonation_user');
  if (other.text) throw other.fault('is not supported', 'Log in as that user.');

  // cert is the path of an authority, or says whether to verify.
  const cert = output.get('cert');
  const verifies = cert.isFlag ? cert.flag : undefined;
  const scheme = output.get('http_scheme').text?.toLowerCase() || 'http';
  if (!['http', 'https'].includes(scheme))
    throw refused(output.get('http_scheme'), scheme, 'Use http or https.');
  const hasTls = method !== 'none' || scheme === 'https';
  const tags = output.get('client_tags').oneOrMore.map((tag) => tag.text);
  return {
    scheme: 'trino',
    host: output.get('host').requiredText,
    omitsPassword: method !== 'ldap',
    path: [output.get('database', 'catalog').requiredText, output.get('schema').text],
    options: {
      ...login(output),
      sslmode: !hasTls ? 'disable' : verifies === false ? 'no-verify' : 'verify-full',
      sslrootcert: verifies === undefined ? cert.text : undefined,
      client_tags: tags.join(),
    },
  };
};

export const adapter: DbtAdapter = {
  types: ['trino'],
  connection,
  unappliedKeys: ['roles', 'session_properties', 'timezone'],
};
