import { pointAt } from '../core/span.js';

/** The text of a file as editors save it: UTF-8 or UTF-16, with or without a BOM, or else Windows-1252. */
export function decode(bytes: Uint8Array): string {
  const encoding = unicodeEncodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const damaged = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
    if (damaged.startsWith('\uFEFF')) {
      const { line } = pointAt(damaged, damaged.indexOf('\uFFFD')).start;
      throw new Error(`it is marked as ${encoding.toUpperCase()}, but line ${line} is in another encoding`);
    }
    // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which loses € and curly quotes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}

/** With no BOM, UTF-16 shows in the zero byte of its first character, which is ASCII in SQL and YAML. */
function unicodeEncodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}
