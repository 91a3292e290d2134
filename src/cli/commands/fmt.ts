import { rewrite } from '../../config/rewrite.js';
import { readSources, STDIN } from '../../config/sources.js';
import { type Diagnostic, diagnosticsOf } from '../../core/diagnostic.js';
import { EXIT } from '../../core/report.js';
import { formatSource } from '../../parser/format/source.js';
import { printable } from '../../report/printable.js';
import { printDiagnostics } from '../deliver.js';
import type { Flags } from '../flags.js';
import { print, printError } from '../streams.js';

interface FmtFlags extends Flags {
  readonly check?: boolean;
}

/** A file that cannot be formatted does not stop the others. */
export async function action(paths: readonly string[], { check, verbose }: FmtFlags): Promise<number> {
  const sources = await readSources([...new Set(paths)]);
  const faults: Diagnostic[] = [];
  let isUntidy = false;
  for (const [file = '', source] of new Map(sources.map((each) => [each.file, each]))) {
    try {
      const formatted = formatSource(source);
      if (!check && paths.includes(STDIN) && file === '<stdin>') await print(formatted);
      else if (formatted === source.text) continue;
      else if (check) {
        isUntidy = true;
        await print(`${printable(file)} is not formatted\n`);
      } else {
        rewrite(file, source.text, formatted);
        await printError(`Formatted ${printable(file)}\n`);
      }
    } catch (error) {
      faults.push(...diagnosticsOf(error));
    }
  }
  if (faults.length > 0) return printDiagnostics(faults, { sources, verbose });
  return isUntidy ? EXIT.violated : EXIT.met;
}
