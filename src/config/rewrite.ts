import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decode } from './decode.js';
import { fileFault } from './sources.js';

type Encoder = (text: string) => Buffer;

const UNICODE: readonly Encoder[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
];

function windows1252(text: string): Buffer {
  const characters = decode(Uint8Array.from({ length: 255 }, (_, index) => index + 1));
  return Buffer.from([...text].map((character) => characters.indexOf(character) + 1));
}

const ENCODERS: readonly Encoder[] = [
  ...UNICODE,
  ...UNICODE.map((encode) => (text: string) => encode(`\uFEFF${text}`)),
  windows1252,
];

/** Replaces a file's text in one step. It keeps its encoding and its mode, and a link stays a link. */
export function rewrite(path: string, before: string, after: string): void {
  try {
    const target = fs.realpathSync(path);
    fs.accessSync(target, fs.constants.W_OK);
    const bytes = fs.readFileSync(target);
    const encode = ENCODERS.find((candidate) => candidate(before).equals(bytes));
    if (!encode) throw new Error('it has changed since it was read');
    if (decode(encode(after)) !== after) throw new Error('its encoding cannot be kept');
    replace(target, encode(after));
  } catch (error) {
    throw fileFault('write', path, error);
  }
}

function replace(path: string, bytes: Buffer): void {
  const { mode, uid, gid } = fs.statSync(path);
  const temporary = join(dirname(path), `.${basename(path)}.${process.pid}`);
  try {
    fs.writeFileSync(temporary, bytes, { flag: 'wx', mode, flush: true });
    if (process.getuid?.() === 0) fs.chownSync(temporary, uid, gid);
    fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
