/** The server splits `options` at spaces that no backslash protects. */
const WORD = /(?:\\.|[^\s\\])+/gs;
const SCHEMA = /"((?:[^"]|"")*)"|[^\s,]+/g;

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** What the last `-c search_path=` or `--search_path=` sets. */
function setIn(options: string): string | undefined {
  const words = (options.match(WORD) ?? []).map((word) => word.replace(/\\(.)/gs, '$1'));
  return words
    .map((word, index) => (words[index - 1] === '-c' ? `-c${word}` : word))
    .flatMap((word) => /^-[c-]search[_-]path=(.*)$/is.exec(word)?.[1] ?? [])
    .at(-1);
}

/** The schemas that a connection's options choose, in one spelling for all that mean the same. */
export function searchPathOf(options: ReadonlyMap<string, string>): string | undefined {
  // `search_path` is set for each transaction, and so overrides what the login set.
  const written = options.get('search_path') || setIn(options.get('options') ?? '');
  if (written === undefined) return undefined;
  return [...written.matchAll(SCHEMA)]
    .map(
      ([bare, inQuotes]) => inQuotes?.replaceAll('""', '"') ?? bare.replace(/[A-Z]/g, (c) => c.toLowerCase()),
    )
    .map((name) => (/^[a-z_$][a-z\d_$]*$/.test(name) ? name : quoted(name)))
    .join(',');
}
