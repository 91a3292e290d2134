import { isUtf8 } from 'node:buffer';
import { writeFile } from 'node:fs/promises';
import { fault } from '../../../../core/diagnostic.js';
import type { Job } from '../job.js';
import { guessCodePage } from './code-page.js';
import { readChunks, readHead, type TextFile, wholeCharacters, withCopy } from './file.js';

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

function refuseImpostor(file: string, head: Buffer): void {
  const text = head.toString('latin1', 0, 100);
  const found = IMPOSTORS.find(([start]) =>
    typeof start === 'string' ? text.startsWith(start) : start.test(text),
  );
  if (!found) return;
  const [, what, hint] = found;
  throw fault('file', `${file} does not hold the text that its extension promises, but ${what}.`, { hint });
}

/** By a file's first bytes, in hex. UTF-16 with no mark shows in the zero half of its first letters. */
const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^efbbbf/, 'utf-8'],
  [/^(fffe|..00..00)/, 'utf-16le'],
  [/^(feff|00..00..)/, 'utf-16be'],
];

/** DuckDB reads only UTF-8 with no byte order mark well, so anything else is converted for the time of `use`. */
export async function withUtf8<T>(name: string, job: Job, use: (file: TextFile) => Promise<T>): Promise<T> {
  const file = { name, path: name, signal: job.signal };
  const encoding = await foreignEncoding(file, job);
  if (encoding === undefined) return use(file);
  return withCopy(file, (path) => writeFile(path, decode(file, encoding)), use);
}

export function withAllUtf8<T>(
  names: readonly string[],
  job: Job,
  use: (files: readonly TextFile[]) => Promise<T>,
): Promise<T> {
  const files: TextFile[] = [];
  const next = (): Promise<T> => {
    const name = names[files.length];
    if (name === undefined) return use(files);
    return withUtf8(name, job, (file) => {
      files.push(file);
      return next();
    });
  };
  return next();
}

/** Unicode shows for itself, and so wins over the setting: a file that is saved anew is not garbled. */
async function foreignEncoding(file: TextFile, job: Job): Promise<string | undefined> {
  const head = await readHead(file);
  refuseImpostor(file.name, head);
  const marked = SIGNATURES.find(([signature]) => signature.test(head.toString('hex', 0, 4)));
  if (marked) return marked[1];
  for await (const piece of wholeCharacters(file)) {
    if (!isUtf8(piece)) return job.spec.encoding ?? guessCodePage(file, job);
  }
  return undefined;
}

async function* decode(file: TextFile, encoding: string): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of readChunks(file)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const place = `${file.name}, line ${await firstBadLine(file, encoding)}`;
    throw fault(
      'file',
      `${place}: the file is read as ${encoding.toUpperCase()}, but holds bytes that are not.`,
      {
        hint: 'Save the whole file as UTF-8, or see to encoding for this table in dmf.yml.',
      },
    );
  }
}

async function firstBadLine(file: TextFile, encoding: string): Promise<number> {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  for await (const chunk of readChunks(file)) {
    const [good = '', bad] = decoder.decode(chunk, { stream: true }).split('\ufffd', 2);
    line += good.split('\n').length - 1;
    if (bad !== undefined) break;
  }
  return line;
}
