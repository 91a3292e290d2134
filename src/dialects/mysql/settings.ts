import { MODES, TLS_OPTIONS, type TlsMode, type TlsModes, tlsMode } from '../tls.js';
import {
  COMMON_OPTIONS,
  choice,
  connectMilliseconds,
  parseServerUrl,
  SAFER_OFF,
  type ServerUrl,
  timeLimit,
} from '../url.js';

export interface Settings extends ServerUrl {
  readonly host: string;
  readonly port: number;
  readonly tls: TlsMode;
  /** Without TLS, a password is encrypted with a key that the server sends, and that a network could swap. */
  readonly allowsKeyRetrieval: boolean;
  readonly connectMilliseconds: number;
}

/** Our names for the options of MySQL's own client, which takes `-` and `_` alike. */
const FILES = { 'ssl-ca': 'sslrootcert', 'ssl-cert': 'sslcert', 'ssl-key': 'sslkey' };
const spellings = (name: string) => [name, name.replaceAll('-', '_')];

/** Connector/J's older flags, then `ssl-mode`, which it spells `sslMode`. */
function tlsOptionsOf(hasAuthority: boolean): Record<string, TlsModes> {
  const required = hasAuthority ? 'authority' : 'unverified';
  const modes: TlsModes = {
    disabled: 'off',
    preferred: 'optional',
    required,
    verify_ca: 'authority',
    verify_identity: 'verified',
  };
  return {
    usessl: { false: 'off', true: required },
    requiressl: { false: undefined, true: required },
    verifyservercertificate: { false: undefined, true: 'authority' },
    'ssl-mode': modes,
    ssl_mode: modes,
    sslmode: { ...MODES, ...modes },
  };
}

const OPTIONS = [
  ...COMMON_OPTIONS,
  ...TLS_OPTIONS,
  'socket',
  'charset',
  'allowpublickeyretrieval',
  'connecttimeout',
  'ssl-mode',
  ...Object.keys(FILES),
  'usessl',
  'requiressl',
  'verifyservercertificate',
];

const LOOPBACK = /^(localhost|127\.[\d.]+|::1)$/;

export function settingsOf(text: string): Settings {
  const url = parseServerUrl(text, OPTIONS, {
    unlisted: ['ssl-mode', ...Object.keys(FILES)].flatMap(spellings),
  });
  const files = Object.entries(FILES).flatMap(([theirs, ours]) =>
    spellings(theirs).flatMap((name) => url.written(name).map((path) => [ours, path] as const)),
  );
  const options = new Map([...files, ...url.options]);
  const hasAuthority = options.has('sslrootcert');
  // As in MySQL's client, ssl-ca alone checks no host name: the certificate that a server makes for itself has none.
  const implied = files.length === 0 ? 'off' : hasAuthority ? 'authority' : 'unverified';
  const { host = 'localhost', port = 3306 } = url;
  return {
    ...url,
    host,
    port,
    options,
    tls: tlsMode(url, tlsOptionsOf(hasAuthority)) ?? implied,
    allowsKeyRetrieval: choice(url, 'allowPublicKeyRetrieval', SAFER_OFF) ?? LOOPBACK.test(host),
    connectMilliseconds: connectMilliseconds(url, timeLimit(url, 'connectTimeout', 'milliseconds')),
  };
}
