import { readSource } from '../../config/sources.js';
import { parse } from '../../parser/index.js';
import { jsonText } from '../../report/formats.js';
import type { Action } from '../commands.js';
import { printDiagnostics } from '../deliver.js';
import { openSink } from '../destinations.js';

export const action: Action = async ([path = ''], { output, verbose }) => {
  const source = await readSource(path);
  const { statements, diagnostics } = parse(source.text, { file: source.file });
  await openSink(output)(jsonText({ statements, diagnostics }));
  return printDiagnostics(diagnostics, { sources: [source], verbose });
};
