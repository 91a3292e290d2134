import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fault } from '../../../core/diagnostic.js';
import { isGzip } from './paths.js';
import { exactPath, literal } from './sql.js';

/** A text file in UTF-8 with no byte order mark. */
export interface TextFile {
  /** The file as the user knows it. */
  readonly name: string;
  /** Where its UTF-8 is: the file itself, or a passing copy. */
  readonly path: string;
}

const CHUNK_BYTES = 1 << 20;

/** By a file's first bytes, in hex. UTF-16 with no mark shows in the zero half of its first letters. */
const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^efbbbf/, 'utf-8'],
  [/^(fffe|..00..00)/, 'utf-16le'],
  [/^(feff|00..00..)/, 'utf-16be'],
];

/** Zip (which is also .xlsx), .xls, gzip, Parquet and UTF-32. */
const NOT_TEXT = /^(504b0304|d0cf11e0|1f8b|50415231|fffe0000|0000feff)/;

export function readChunks(path: string): AsyncIterable<Buffer> {
  const bytes = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // A failure on the way reaches the reader through the last stream.
  return isGzip(path) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : bytes;
}

export async function readHead(path: string): Promise<Buffer> {
  for await (const chunk of readChunks(path)) return chunk;
  return Buffer.alloc(0);
}

/** The leading arguments of DuckDB's readers. A folder named `id=1` must not replace a column. */
export function readerArguments({ path }: TextFile): string {
  const compression = isGzip(path) ? 'gzip' : 'uncompressed';
  return `${literal(exactPath(path))}, compression = '${compression}', hive_partitioning = false`;
}

/** DuckDB reads only plain UTF-8 well, so anything else is converted for the time of `use`. */
export async function withUtf8<T>(name: string, use: (file: TextFile) => Promise<T>): Promise<T> {
  const encoding = await foreignEncoding(name);
  if (encoding === undefined) return use({ name, path: name });
  return withCopy(name, (path) => writeFile(path, decode(name, encoding)), use);
}

export function withAllUtf8<T>(
  names: readonly string[],
  use: (files: readonly TextFile[]) => Promise<T>,
): Promise<T> {
  const files: TextFile[] = [];
  const next = (): Promise<T> => {
    const name = names[files.length];
    if (name === undefined) return use(files);
    return withUtf8(name, (file) => {
      files.push(file);
      return next();
    });
  };
  return next();
}

/** Has a stand-in for a file written, for the time of `use`. */
export async function withCopy<T>(
  name: string,
  write: (path: string) => Promise<void>,
  use: (file: TextFile) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'opendmf-'));
  try {
    const path = join(folder, 'copy');
    await write(path);
    return await use({ name, path });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function foreignEncoding(path: string): Promise<string | undefined> {
  const start = (await readHead(path)).toString('hex', 0, 4);
  if (NOT_TEXT.test(start)) {
    throw fault('file', `${path} does not hold the text that its extension promises.`, {
      hint: 'Save it as UTF-8 text, or give it the extension of what it is.',
    });
  }
  const marked = SIGNATURES.find(([signature]) => signature.test(start));
  if (marked) return marked[1];
  for await (const lines of wholeLines(path)) {
    if (isUtf8(lines)) continue;
    await refuseMixedEncodings(path);
    return 'windows-1252';
  }
  return undefined;
}

/** Reading a UTF-8 file as Windows-1252 for the sake of one line would garble all the others. */
async function refuseMixedEncodings(path: string): Promise<void> {
  const firstLine: { utf8?: number; other?: number } = {};
  let line = 0;
  for await (const lines of wholeLines(path)) {
    for (const text of lines.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const bytes = Buffer.from(text, 'latin1');
      line += 1;
      if (!isAscii(bytes)) firstLine[isUtf8(bytes) ? 'utf8' : 'other'] ??= line;
    }
  }
  const { utf8, other } = firstLine;
  if (utf8 === undefined) return;
  throw fault('file', `${path} mixes encodings: line ${utf8} is UTF-8 and line ${other} is not.`, {
    hint: 'Save the whole file as UTF-8.',
  });
}

/** Chunks that end with a line, and so never inside a character. */
async function* wholeLines(path: string): AsyncIterable<Buffer> {
  let pending: Buffer[] = [];
  for await (const chunk of readChunks(path)) {
    const [first, last] = [chunk.indexOf('\n') + 1, chunk.lastIndexOf('\n') + 1];
    if (last > 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, first)]);
      yield chunk.subarray(first, last);
      pending = [];
    }
    pending.push(chunk.subarray(last));
  }
  yield Buffer.concat(pending);
}

async function* decode(path: string, encoding: string): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decodeNext = (chunk?: Buffer) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw fault('file', `${path} starts as ${encoding.toUpperCase()} but holds bytes that are not.`, {
        hint: 'Save the whole file as UTF-8.',
      });
    }
  };
  for await (const chunk of readChunks(path)) yield decodeNext(chunk);
  yield decodeNext();
}
