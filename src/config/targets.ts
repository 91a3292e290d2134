import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { engineFor, engineOfFile, FILE_ENDINGS, MEMORY, schemeOf } from '../dialects/index.js';
import type { Kind } from './values.js';

export { MEMORY };

const LOOPBACK = /\/\/(127\.0\.0\.1|\[::1\]):/;

/** What `--db` or a connection's `url` names. A path comes out absolute. */
export function targetIn(folder: string): Kind<string> {
  return {
    wanted: `a database URL, a ${FILE_ENDINGS.join(' or ')} path or ${MEMORY}`,
    read(given) {
      const text = given.trim();
      if (text === MEMORY || schemeOf(text)) return text;
      return engineOfFile(text) ? resolve(folder, text) : undefined;
    },
  };
}

/** Whether two targets reach one database, whoever logs in and however the address is spelt. */
export function isSameDatabase(one: string, other: string): boolean {
  return one !== MEMORY && addressOf(one) === addressOf(other);
}

function addressOf(target: string): string {
  if (!schemeOf(target)) return existsSync(target) ? realpathSync(target) : target;
  try {
    return engineFor(target).target(target).description.toLowerCase().replace(LOOPBACK, '//localhost:');
  } catch {
    // It reaches no database, and whoever uses it is told why.
    return target;
  }
}
