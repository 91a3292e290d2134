import type { Engine, Target } from '../engine.js';
import { TLS_OPTIONS, tlsMode } from '../tls.js';
import {
  COMMON_OPTIONS,
  connectMilliseconds,
  describeServer,
  parseServerUrl,
  type ServerUrl,
} from '../url.js';
import { catalogue } from './catalogue.js';
import { dialect } from './dialect.js';
import { searchPathOf } from './search-path.js';

const OPTIONS = [
  ...COMMON_OPTIONS,
  ...TLS_OPTIONS,
  'host',
  'port',
  'options',
  'search_path',
  'role',
  'channel_binding',
  'application_name',
];

function targetOf(url: ServerUrl): Target {
  const host = url.options.get('host') ?? url.host ?? 'localhost';
  const port = Number(url.options.get('port') ?? url.port ?? 5432);
  // With no database named, PostgreSQL takes the user's.
  const database = url.path[0] ?? url.user;
  const settings = {
    ...url,
    host,
    port,
    database,
    tls: tlsMode(url),
    connectMilliseconds: connectMilliseconds(url),
  };
  return {
    description: describeServer('postgres', host, port, database === undefined ? [] : [database]),
    searchPath: searchPathOf(url.options),
    inDatabase: (other) => targetOf({ ...url, path: [other] }),
    open: async (options) => (await import('./driver.js')).open(settings, options),
  };
}

export const postgres: Engine = {
  name: 'postgres',
  dialect,
  catalogue,
  countsDistinctFaster: true,
  otherDatabases: 'reconnect',
  databaseStatements: {
    create: (name) => `CREATE DATABASE ${name}`,
    drop: (name) => `DROP DATABASE ${name}`,
  },
  target: (text) => targetOf(parseServerUrl(text, OPTIONS)),
};
