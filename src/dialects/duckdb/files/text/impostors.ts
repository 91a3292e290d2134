import { fault } from '../../../../core/diagnostic.js';

const SAVE_AS_TEXT = 'Save it as CSV in UTF-8.';

/** What else may bear the name of a text file, by its first bytes as Latin-1. */
const IMPOSTORS: readonly (readonly [start: string | RegExp, what: string, hint: string])[] = [
  ['PK\x03\x04', 'an Excel workbook or a zip archive', 'Save the sheet as CSV, or unpack the archive.'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook', SAVE_AS_TEXT],
  ['\x1f\x8b', 'gzip', 'Add .gz to its name.'],
  ['PAR1\x15', 'Parquet', 'Give it the extension .parquet.'],
  ['\xff\xfe\0\0', 'UTF-32', SAVE_AS_TEXT],
  ['\0\0\xfe\xff', 'UTF-32', SAVE_AS_TEXT],
  ['\0\0\0\0', 'zero bytes', 'Its writing may have been cut short.'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)\b/i, 'HTML or XML', 'A download may have saved an error page.'],
  ['version https://git-lfs', 'a Git LFS pointer', 'Run git lfs pull.'],
];

export function refuseImpostor(file: string, head: Buffer): void {
  const text = head.toString('latin1', 0, 100);
  const found = IMPOSTORS.find(([start]) =>
    typeof start === 'string' ? text.startsWith(start) : start.test(text),
  );
  if (!found) return;
  const [, what, hint] = found;
  throw fault('file', `${file} does not hold the text that its extension promises, but ${what}.`, { hint });
}
