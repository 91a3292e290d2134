import { type Diagnostic, diagnostic } from '../core/diagnostic.js';
import type { Position } from '../core/span.js';
import type { Query, StringLiteral } from './ast/index.js';
import { firstWord } from './lexer/comments.js';
import { parse } from './parse.js';

const SELECT = 'SELECT ';

/** Matches the source of one character of a quoted string, which may be an escape. */
const WRITTEN = /''|\\(?:[0-7]{3}|x[\da-f]{2}|u[\da-f]{4}|[\s\S])|[\s\S]/giy;

/** The position in the file of each character of a string's value, and then of its end. */
function positionsOf({ span }: StringLiteral, source: string): Position[] {
  const written = source.slice(span.start.offset, span.end.offset);
  const quote = written.startsWith('$$') ? 2 : 1;
  const inside = written.slice(quote, -quote);
  let { line, column, offset } = span.start;
  [column, offset] = [column + quote, offset + quote];
  return [...(quote === 2 ? inside.split('') : (inside.match(WRITTEN) ?? [])), ''].map((piece) => {
    const position = { line, column, offset };
    offset += piece.length;
    const endsLine = piece.endsWith('\n') || (piece.endsWith('\r') && source[offset] !== '\n');
    [line, column] = endsLine ? [line + 1, 1] : [line, column + piece.length];
    return position;
  });
}

/** Reads the body of a custom metric, a query or a bare expression, with spans that point into the file. */
export function parseBody(body: StringLiteral, source: string): { query?: Query; diagnostics: Diagnostic[] } {
  const asQuery = parse(body.value);
  const isQuery = asQuery.diagnostics.length === 0 || ['SELECT', 'WITH'].includes(firstWord(body.value));
  const lead = isQuery ? 0 : SELECT.length;
  const positions = positionsOf(body, source);
  const place = (key: string, value: Position) =>
    key === 'start' || key === 'end' ? (positions[Math.max(0, value.offset - lead)] ?? body.span.end) : value;
  const { statements, diagnostics }: typeof asQuery = JSON.parse(
    JSON.stringify(isQuery ? asQuery : parse(SELECT + body.value)),
    place,
  );

  const [only, ...others] = statements;
  if (diagnostics.length > 0) return { diagnostics };
  if (only?.kind === 'select' && others.length === 0) return { query: only.query, diagnostics };
  return {
    diagnostics: [diagnostic('syntax', 'The body of a metric must be one query', { span: body.span })],
  };
}
