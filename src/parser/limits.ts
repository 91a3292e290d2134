import { type DmfError, fault } from '../core/diagnostic.js';
import type { Span } from '../core/span.js';
import { type AstNode, children } from './walk.js';

/** Of parentheses and CASE, and of a run of NOTs or signs. */
export const MAX_NESTING = 100;

/** Of the finished tree, where each link of a chain of operators, joins or unions is one level more. */
const MAX_DEPTH = 500;

/** A little past the range of a double. */
export const MAX_EXPONENT = 400;

/** Of one text. Each costs about 700 bytes by the time that it is in a tree. */
export const MAX_TOKENS = 5_000_000;

export const MAX_STATEMENTS = 500_000;

/** After so many statements that cannot be read, the text is surely something else. */
export const MAX_MISTAKES = 1000;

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
