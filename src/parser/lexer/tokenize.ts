import { Lexer } from 'chevrotain';
import { pointAt } from '../../core/span.js';
import { MAX_TOKENS, tooMany } from '../limits.js';
import { FIXED_TOKENS, offsetAfter, spelling, type Token, VOCABULARY } from './tokens.js';

let lexer: Lexer | undefined;

export function tokenize(text: string): Token[] {
  const excess = text.length > MAX_TOKENS ? offsetAfter(MAX_TOKENS, text) : undefined;
  if (excess !== undefined) throw tooMany('words, values and symbols', MAX_TOKENS, pointAt(text, excess));
  lexer ??= new Lexer(VOCABULARY, { safeMode: true, skipValidations: true });
  const tokens = lexer.tokenize(text).tokens as Token[];
  // One look-up a token is cheaper, to build and to run, than a pattern for every keyword.
  for (const token of tokens) {
    const type = FIXED_TOKENS.get(spelling(token));
    if (!type) continue;
    token.tokenType = type;
    token.tokenTypeIdx = type.tokenTypeIdx as number;
  }
  return tokens;
}

/** Splits tokens at each `;`, leaving out empty statements. */
export function splitStatements(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  let current: Token[] = [];
  for (const token of tokens) {
    if (token.image === ';') current = [];
    else if (current.push(token) === 1) statements.push(current);
  }
  return statements;
}

/** Whether the text ends with a `;` that is outside any string, quoted name or comment. */
export function isComplete(text: string): boolean {
  return tokenize(text).at(-1)?.image === ';';
}
