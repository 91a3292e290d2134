import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { option } from '../../config/load.js';
import { hidePasswords } from '../../config/passwords.js';
import { fileFault } from '../../config/sources.js';
import { TEXT } from '../../config/values.js';
import { fault } from '../../core/diagnostic.js';
import { formatExpression, parseExpression, type TableName } from '../../parser/index.js';
import { printableLines } from '../../report/printable.js';
import { suggest } from '../../suggest/index.js';
import { tableNamed } from '../../suites/pipelines/names.js';
import { printDiagnostics } from '../deliver.js';
import type { Flags } from '../flags.js';
import { settingsFrom } from '../inputs.js';
import { withWorkspace } from '../session.js';
import { print } from '../streams.js';

interface SuggestFlags extends Flags {
  readonly where?: string;
}

export async function action([name = '']: readonly string[], flags: SuggestFlags): Promise<number> {
  const { where, verbose } = flags;
  const output = option('--output', flags.output, TEXT);
  if (output !== undefined && existsSync(output))
    throw fault('usage', `${output} already exists.`, { hint: 'Name a new file, or remove that one first.' });

  const predicate = where === undefined ? undefined : parseExpression(where);
  if (predicate && !predicate.expression) {
    const faults = predicate.diagnostics.map((each) => ({ ...each, file: '--where' }));
    return printDiagnostics(faults, { sources: [{ file: '--where', text: where ?? '' }], verbose });
  }
  const filter = predicate?.expression && formatExpression(predicate.expression);
  const table = tableNamed({ text: hidePasswords(name) });

  const { text, diagnostics } = await withWorkspace(await settingsFrom(flags), (workspace, options) =>
    suggest(workspace, { table, savedAs: seenFrom(output, table), filter }, options),
  );
  if (output !== undefined) create(output, text);
  else await print(process.stdout.isTTY ? printableLines(text).join('\n') : text);
  return printDiagnostics(diagnostics, { verbose });
}

/** There is no telling where stdout is saved, so only an absolute path is sure to hold. */
function seenFrom(output: string | undefined, table: TableName): TableName {
  if (table.kind !== 'file') return table;
  const path = output === undefined ? resolve(table.path) : relative(dirname(output), table.path);
  return { ...table, path: path.replaceAll(sep, '/') };
}

function create(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    throw fileFault('write', path, error);
  }
}
