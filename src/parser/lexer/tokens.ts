import { createToken, type IToken, Lexer, type TokenType } from 'chevrotain';
import { fault } from '../../core/diagnostic.js';
import type { Span } from '../../core/span.js';
import { MAX_TOKENS, tooMany } from '../limits.js';
import { GRAMMAR_WORDS, RESERVED, words } from './keywords.js';

/** Not by createToken, which numbers and links all related types anew for each. The lexer does that once. */
function category(name: string, label: string, ...categories: TokenType[]): TokenType {
  return { name, LABEL: label, CATEGORIES: categories, PATTERN: Lexer.NA };
}

export const AnyToken = category('token', 'anything');
/** Any word, even a reserved one, or a quoted name. */
export const Word = category('word', 'a name', AnyToken);
/** A word that is not reserved, or a quoted name. */
export const Name = category('name', 'a name', Word);

const SPANS_LINES = ['quotedName', 'string', 'unclosed'];

function lexeme(name: string, pattern: RegExp, parent = AnyToken, label?: string): TokenType {
  // Chevrotain drops the `u` flag from a plain pattern, so each is matched here.
  const sticky = new RegExp(pattern, `${pattern.flags}y`);
  const exec = (text: string, offset: number, earlier: IToken[]) => {
    if (earlier.length >= MAX_TOKENS)
      throw tooMany('words, values and symbols', MAX_TOKENS, spanOf(earlier.at(-1) as Token));
    sticky.lastIndex = offset;
    try {
      return sticky.exec(text);
    } catch {
      // The regex engine runs out of stack on millions of escapes in one token.
      throw fault('syntax', 'A string or a name is too long to read.', {
        hint: 'Load large values from a data file.',
      });
    }
  };
  return createToken({
    name,
    label,
    pattern: exec,
    categories: parent,
    line_breaks: SPANS_LINES.includes(name),
  });
}

export const COMMENT = /(?:--|\/\/)[^\r\n]*|\/\*[\s\S]*?\*\//;

const Blank = createToken({
  name: 'blank',
  pattern: new RegExp(`[ \\t\\r\\n\\f\\uFEFF]+|${COMMENT.source}`),
  group: Lexer.SKIPPED,
  line_breaks: true,
});

export const PlainName = lexeme('plainName', /[\p{L}_][\p{L}\p{M}\p{N}_$]*/u, Name);
export const QuotedName = lexeme('quotedName', /"[^"]*(?:""[^"]*)*"(?!")/, Name);
export const Text = lexeme(
  'string',
  /'[^'\\]*(?:(?:\\[\s\S]|'')[^'\\]*)*'(?!')|\$\$[\s\S]*?\$\$/,
  AnyToken,
  'a string',
);
/** Takes in any letters that follow, so that `10m` is a mistake and not 10 with an alias. */
export const Numeral = lexeme('number', /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*/, AnyToken, 'a number');
/** Runs to the end of the text. */
export const Unclosed = lexeme('unclosed', /(?:['"]|\$\$|\/\*)[\s\S]*/);
/** A symbol, or a character that has no place in SQL: lexing never fails. */
export const Mark = lexeme('mark', /<=|>=|<>|!=|\|\||::|->|=>|[\s\S]/u);

const LEXEMES = [Blank, PlainName, QuotedName, Text, Numeral, Unclosed, Mark];

const SYMBOLS = words('( ) , . ; + - * / % || :: -> => = <> != < <= > >=');

const fixed = (text: string, parent: TokenType) => [text, category(`"${text}"`, text, parent)] as const;

/** Keywords and symbols by their spelling. */
export const FIXED_TOKENS: ReadonlyMap<string, TokenType> = new Map([
  ...GRAMMAR_WORDS.map((word) => fixed(word, RESERVED.includes(word) ? Word : Name)),
  ...SYMBOLS.map((symbol) => fixed(symbol, AnyToken)),
]);

export const VOCABULARY = [AnyToken, Word, Name, ...LEXEMES, ...FIXED_TOKENS.values()];

/** The lexer tracks every position, which Chevrotain's own type leaves optional. */
export type Token = Required<Omit<IToken, 'payload' | 'isInsertedInRecovery'>>;

/** In upper case; empty past either end of the statement. */
export function spelling(token: Token | undefined): string {
  return token?.image.toUpperCase() ?? '';
}

export function spanOf(first: Token, last = first): Span {
  return {
    start: { line: first.startLine, column: first.startColumn, offset: first.startOffset },
    end: { line: last.endLine, column: last.endColumn + 1, offset: last.endOffset + 1 },
  };
}
