import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  descendants,
  format,
  formatExpression,
  KEYWORDS,
  parse,
  parseExpression,
} from '../../src/parser/index.js';
import { checkStatement, expression } from './arbitraries.js';
import { expressionOf, statementsOf, withoutSpans } from './helpers.js';

const SEEDED = { seed: 20261020, numRuns: 500 };

const file = fc.array(checkStatement, { minLength: 1, maxLength: 2 });

test('a formatted expression parses to the same tree', () => {
  fc.assert(
    fc.property(expression, (tree) => {
      expect(withoutSpans(expressionOf(formatExpression(tree as never)))).toEqual(withoutSpans(tree));
    }),
    SEEDED,
  );
});

test('formatted statements parse to the same trees, whose spans lie inside their statement', () => {
  fc.assert(
    fc.property(file, (trees) => {
      const statements = statementsOf(format(trees as never));
      expect(withoutSpans(statements)).toEqual(withoutSpans(trees));
      for (const statement of statements) {
        const { start, end } = statement.span;
        const strays = [...descendants(statement)].filter(
          ({ span }) =>
            !(
              start.offset <= span.start.offset &&
              span.start.offset < span.end.offset &&
              span.end.offset <= end.offset
            ),
        );
        expect(strays).toEqual([]);
      }
    }),
    SEEDED,
  );
});

const piece = fc.oneof(
  fc.constantFrom(...KEYWORDS),
  fc.constantFrom(...'(),.;*\'"=1a', '$$', '/*', '::', '->'),
);

/** Valid text with a stretch cut out and a token put in, which takes the parser far before it trips. */
const damaged = fc.tuple(file, fc.nat(), fc.nat(12), piece).map(([trees, at, cut, added]) => {
  const text = format(trees as never);
  const start = at % text.length;
  return `${text.slice(0, start)} ${added} ${text.slice(start + cut)}`;
});

test.each([
  ['any characters', fc.string({ unit: 'binary' })],
  ['tokens in any order', fc.array(piece).map((pieces) => pieces.join(' '))],
  ['damaged statements', damaged],
])('%s give diagnostics with a place and a hint, and never a throw', (_, texts) => {
  fc.assert(
    fc.property(texts, (text) => {
      for (const { code, span, hint, message } of [
        ...parse(text).diagnostics,
        ...parseExpression(text).diagnostics,
      ]) {
        expect(['syntax', 'unsupported']).toContain(code);
        expect(span?.end.offset).toBeLessThanOrEqual(text.length);
        expect(hint).toBeTruthy();
        expect(message.length, message).toBeLessThan(160);
      }
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test.each(['day', 'NULL', 'SELECT', 'current_date'])(
  'EXTRACT(%s FROM a) is formatted as what it was read as',
  (unit) => {
    const tree = expressionOf(`EXTRACT(${unit} FROM a)`);
    expect(withoutSpans(expressionOf(formatExpression(tree)))).toEqual(withoutSpans(tree));
  },
);
