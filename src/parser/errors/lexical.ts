import { type DmfError, fault } from '../../core/diagnostic.js';
import { CURLY_QUOTE, codePointOf, findPasted, pastedHint } from '../../core/pasted.js';
import type { Cursor } from '../engine/cursor.js';
import { Mark, spanOf, type Token, Unclosed } from '../lexer/tokens.js';

const OPENERS = [
  { opener: "'", what: 'string', hint: "End it with ', and write a quote inside it as ''." },
  { opener: '"', what: 'quoted name', hint: 'End it with ".' },
  { opener: '$$', what: 'string', hint: 'End it with $$.' },
  { opener: '/*', what: 'comment', hint: 'End it with */.' },
];

const INVALID_CHARACTERS: readonly (readonly [RegExp, string, string])[] = [
  [/[\0\uFFFD]/, 'a character that is not text', 'The file may be in another encoding: save it as UTF-8.'],
  [/[\p{Z}\p{C}]/u, 'an invisible character', 'Delete it, or replace it with an ordinary space.'],
  [/[\u2013\u2014\u2212]/, 'a typographic dash', 'Use a hyphen (-) for minus, and two for a comment.'],
  [/`/, 'a backtick', 'Quote a name with double quotes.'],
  [/#/, '"#"', 'A comment starts with -- or //.'],
  [/&/, '"&"', 'Join conditions with AND.'],
  [/!/, '"!"', 'Negate a condition with NOT.'],
];

function unclosed(token: Token): DmfError | undefined {
  const found = OPENERS.find(({ opener }) => token.image.startsWith(opener));
  if (!found) return undefined;
  const { start } = spanOf(token);
  const { length } = found.opener;
  const end = { line: start.line, column: start.column + length, offset: start.offset + length };
  // An editor often curls only the quote that closes.
  const curly = CURLY_QUOTE.exec(token.image.split(/[\r\n]/, 1).join())?.[0];
  const hint = curly && length === 1 ? pastedHint(curly) : found.hint;
  return fault('syntax', `This ${found.what} is never closed.`, { span: { start, end }, hint });
}

/** Finds a string that lacks its closing quote: it ends at the next quote, so it spans lines and touches a word. */
function unterminated({ tokens, position }: Cursor): Token | undefined {
  return tokens.slice(0, position).find((token, index) => {
    const next = tokens[index + 1];
    const runsIntoWord = next?.startOffset === token.endOffset + 1 && /^\w/.test(next.image);
    return runsIntoWord && /^['"]/.test(token.image) && token.endLine > token.startLine;
  });
}

/** Finds a pasted character anywhere in the statement, since parsing may fail well before reaching it. */
function pasted({ tokens }: Cursor): DmfError | undefined {
  for (const token of tokens) {
    const found = token.tokenType === Mark && findPasted(token.image);
    if (found)
      return fault('syntax', `Found ${found.what}, which is not SQL.`, {
        span: spanOf(token),
        hint: found.remedy,
      });
  }
  return undefined;
}

/** The error, if it lies in the characters and not in the order of the words. */
export function lexicalFault(cursor: Cursor): DmfError | undefined {
  const open = unterminated(cursor) ?? (cursor.is(Unclosed) ? cursor.peek() : undefined);
  if (open) return unclosed(open);
  return pasted(cursor) ?? invalidCharacter(cursor);
}

function invalidCharacter(cursor: Cursor): DmfError | undefined {
  const image = cursor.peek()?.image ?? '';
  const found = cursor.is(Mark) && INVALID_CHARACTERS.find(([pattern]) => pattern.test(image));
  if (!found) return undefined;
  const [, what, hint] = found;
  const code = /[!-~]/.test(image) ? '' : ` (${codePointOf(image)})`;
  return fault('syntax', `Found ${what}${code}, which is not SQL.`, { span: cursor.here, hint });
}
