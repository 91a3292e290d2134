import { type DmfError, fault } from '../core/diagnostic.js';
import type { Span } from '../core/span.js';
import { type AstNode, children } from './walk.js';

/** The deepest nesting of parentheses and CASE, and the longest run of NOTs or signs. */
export const MAX_NESTING = 100;

/** The deepest syntax tree. Each link of a chain of operators, joins or unions adds a level. */
const MAX_DEPTH = 500;

/** The largest exponent of a number: a little past the range of a double. */
export const MAX_EXPONENT = 400;

/** The most tokens in one text. Each takes about 700 bytes once it is in a tree. */
export const MAX_TOKENS = 5_000_000;

export const MAX_STATEMENTS = 500_000;

/** Parsing stops after this many syntax errors, since the text is surely not SQL. */
export const MAX_ERRORS = 1000;

export function tooMany(what: string, limit: number, span: Span): DmfError {
  return fault('syntax', `There are too many ${what}: the limit for one file is ${limit}.`, {
    span,
    hint: 'The rest was not read. Split the file, or read rows as a data file with --table.',
  });
}

export function nestedTooDeeply(span: Span): DmfError {
  return fault('syntax', `This is nested too deeply: the limit is ${MAX_NESTING} levels.`, {
    span,
    hint: 'Remove needless parentheses, or move a part into a view.',
  });
}

/** Refuses a tree so deep that a recursive walk of it could overflow the stack. */
export function checkDepth(root: AstNode): void {
  let level = [root];
  for (let depth = 0; level[0]; depth++) {
    if (depth > MAX_DEPTH) {
      throw fault('syntax', `This chain of operators, joins or unions is over ${MAX_DEPTH} levels deep.`, {
        span: level[0].span,
        hint: 'Group it with parentheses. AND, OR, IN lists and VALUES may be of any length.',
      });
    }
    level = level.flatMap(children);
  }
}
