import { relative } from 'node:path';
import type { Engine } from '../engine.js';
import { catalogue } from './catalogue.js';
import { dialect } from './dialect.js';
import { refuseOutsideWrites } from './outside-memory.js';

export const MEMORY = ':memory:';

export const duckdb: Engine = {
  name: 'duckdb',
  fileEndings: ['.duckdb'],
  dialect,
  catalogue,
  otherDatabases: 'qualify',
  databaseStatements: { create: (name) => `ATTACH ':memory:' AS ${name}`, drop: (name) => `DETACH ${name}` },
  target(path) {
    const isScratch = path === MEMORY;
    return {
      description: `duckdb:${isScratch ? path : relative('.', path)}`,
      ...(isScratch ? { isScratch, refuseOutsideWrites } : { file: path }),
      open: async (options) => (await import('./driver.js')).open(path, options),
    };
  },
};
