import { type TokenType, tokenMatcher } from 'chevrotain';
import type { Span } from '../../core/span.js';
import { spanOf, spelling, type Token } from '../lexer/tokens.js';

const ORIGIN = { line: 1, column: 1, offset: 0 };

export const START_OF_TEXT: Span = { start: ORIGIN, end: ORIGIN };

/** A place in the tokens of one statement. Offsets count from the next token, which is at 0. */
export class Cursor {
  position = 0;
  private closers: Map<number, number> | undefined;

  constructor(readonly tokens: readonly Token[]) {}

  peek(offset = 0): Token | undefined {
    return this.tokens[this.position + offset];
  }

  word(offset = 0): string {
    return spelling(this.peek(offset));
  }

  is(type: TokenType, offset = 0): boolean {
    const token = this.peek(offset);
    return token !== undefined && tokenMatcher(token, type);
  }

  /** Whether these words come next, where `_` stands for any one token. */
  sees(words: readonly string[], offset = 0): boolean {
    return words.every((word, index) =>
      word === '_' ? this.peek(offset + index) : word === this.word(offset + index),
    );
  }

  /** The offset just past the `)` that closes the `(` at an offset. */
  pastGroup(offset: number): number {
    this.closers ??= matchParentheses(this.tokens);
    return (this.closers.get(this.position + offset) ?? this.tokens.length) + 1 - this.position;
  }

  /** The span of the next token, or the end of the statement if there is none. */
  get here(): Span {
    const next = this.peek();
    if (next) return spanOf(next);
    const last = this.tokens.at(-1);
    const end = last ? spanOf(last).end : ORIGIN;
    return { start: end, end };
  }

  /** The span of the tokens read since an earlier position. */
  spanFrom(position: number): Span {
    const first = this.tokens[position];
    return first && position < this.position ? spanOf(first, this.peek(-1)) : this.here;
  }
}

function matchParentheses(tokens: readonly Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ image }, position) => {
    if (image === '(') open.push(position);
    const opener = image === ')' ? open.pop() : undefined;
    if (opener !== undefined) closers.set(opener, position);
  });
  return closers;
}
