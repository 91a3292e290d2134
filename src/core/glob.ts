/**
 * Builds a regular expression for these fixed-length pieces with any text between them. Each piece takes its first
 * match and never backtracks, or many stars would take exponential time.
 */
export function withGaps([first = '', ...others]: readonly string[], flags: string): RegExp {
  const middle = others.slice(0, -1).map((piece, index) => `(?:(?=(.*?${piece}))\\${index + 1})`);
  const last = others.slice(-1).map((piece) => `.*${piece}`);
  return new RegExp(`^${[first, ...middle, ...last].join('')}$`, `${flags}s`);
}

/** A test of whole names in any case, where `*` is any text and `?` any one character. */
export function glob(pattern: string): (name: string) => boolean {
  const pieces = pattern
    .split(/\*+/)
    .map((piece) => piece.replace(/[\\^$.+()[\]{}|/]/g, '\\$&').replaceAll('?', '.'));
  const expression = withGaps(pieces, 'iu');
  return (name) => expression.test(name);
}
