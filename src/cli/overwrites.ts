import { statSync } from 'node:fs';
import { type Diagnostic, diagnostic } from '../core/diagnostic.js';
import { DEFAULT_CONFIG, DEFAULT_STORE, type Flags, splitPair } from './flags.js';

const fileOf = (pair: string) => splitPair(pair)[1];

/** The same for every path of one plain file. */
function identityOf(path: string): string | undefined {
  try {
    const found = statSync(path, { bigint: true });
    return found.isFile() ? `${found.dev} ${found.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/** An output is emptied before anything is read, so one that is also an input would be lost. */
export function overwrites(operands: readonly string[], flags: Flags): Diagnostic[] {
  const {
    output = [],
    report = [],
    table = [],
    config = DEFAULT_CONFIG,
    store = DEFAULT_STORE,
    db = [],
  } = flags;
  const inputs = [...operands, ...table.map(fileOf), config, store || [], db].flat();
  return [output, report.map(fileOf)].flat().flatMap((path) => {
    const identity = identityOf(path);
    const isInput = identity !== undefined && inputs.some((input) => identityOf(input) === identity);
    return isInput ? diagnostic('usage', `${path} is read by this command, so nothing is written to it`) : [];
  });
}
