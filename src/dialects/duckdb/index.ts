import { relative } from 'node:path';
import type { Engine } from '../engine.js';
import { catalogue } from './catalogue.js';
import { dialect } from './dialect.js';

export const duckdb: Engine = {
  name: 'duckdb',
  dialect,
  catalogue,
  otherDatabases: 'qualify',
  databaseStatements: { create: (name) => `ATTACH ':memory:' AS ${name}`, drop: (name) => `DETACH ${name}` },
  target(path) {
    const isScratch = path === ':memory:';
    return {
      description: `duckdb:${isScratch ? path : relative('.', path)}`,
      isScratch,
      file: isScratch ? undefined : path,
      open: async (options) => (await import('./driver.js')).open(path, options),
    };
  },
};
