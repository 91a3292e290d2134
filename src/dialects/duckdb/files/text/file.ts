import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { refuseExpansion } from '../limits.js';
import { isGzip } from '../paths.js';
import { exactPath, literal } from '../sql.js';

export interface TextFile {
  /** The file as the user knows it. */
  readonly name: string;
  /** Where its bytes are: the file itself, or a passing copy. */
  readonly path: string;
  /** Stops any reading of it. */
  readonly signal: AbortSignal;
}

const CHUNK_BYTES = 1 << 20;

export async function* readChunks({ name, path, signal }: TextFile): AsyncIterable<Buffer> {
  const stored = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // A failure on the way reaches the reader through the last stream.
  const chunks = isGzip(path) ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : stored;
  let bytes = 0;
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    bytes += chunk.length;
    refuseExpansion(name, stored.bytesRead, bytes);
    yield chunk;
  }
}

export async function readHead(file: TextFile): Promise<Buffer> {
  for await (const chunk of readChunks(file)) return chunk;
  return Buffer.alloc(0);
}

/** Chunks that never end inside a character of UTF-8. */
export async function* wholeCharacters(file: TextFile): AsyncIterable<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of readChunks(file)) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const unfinished = /[\xc0-\xff][\x80-\xbf]{0,2}$/.exec(bytes.subarray(-3).toString('latin1'));
    const end = bytes.length - (unfinished?.[0].length ?? 0);
    yield bytes.subarray(0, end);
    rest = bytes.subarray(end);
  }
  yield rest;
}

/** The leading arguments of DuckDB's readers. A folder named `id=1` must not replace a column. */
export function readerArguments({ path }: TextFile): string {
  const compression = isGzip(path) ? 'gzip' : 'uncompressed';
  return `${literal(exactPath(path))}, compression = '${compression}', hive_partitioning = false`;
}

/** Has a stand-in for a file written, for the time of `use`. */
export async function withCopy<T>(
  file: TextFile,
  write: (path: string) => Promise<void>,
  use: (copy: TextFile) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'opendmf-'));
  try {
    const path = join(folder, 'copy');
    await write(path);
    return await use({ ...file, path });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
