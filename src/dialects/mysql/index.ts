import type { Engine } from '../engine.js';
import { TLS_OPTIONS, tlsMode } from '../tls.js';
import { COMMON_OPTIONS, connectMilliseconds, describeServer, parseServerUrl } from '../url.js';
import { catalogue } from './catalogue.js';
import { dialectOf } from './dialect.js';

const OPTIONS = [...COMMON_OPTIONS, ...TLS_OPTIONS, 'socket', 'charset', 'allowpublickeyretrieval'];

/** MariaDB too: the driver tells the two apart. */
export const mysql: Engine = {
  name: 'mysql',
  dialect: dialectOf('mysql'),
  catalogue,
  countsDistinctFaster: true,
  otherDatabases: 'none',
  target(text) {
    const url = parseServerUrl(text, OPTIONS);
    const { host = 'localhost', port = 3306, path, options } = url;
    const settings = { ...url, host, port, tls: tlsMode(url), connectMilliseconds: connectMilliseconds(url) };
    return {
      description: describeServer('mysql', options.get('socket') ?? host, port, path.slice(0, 1)),
      open: async (driverOptions) => (await import('./driver.js')).open(settings, driverOptions),
    };
  },
};
