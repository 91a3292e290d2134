// A short seeded run. `npm run fuzz` runs it for ten minutes from a new seed.
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSource } from '../../src/parser/format/source.js';
import { evaluate, format, parse, parseExpectation } from '../../src/parser.js';
import { lintOffline } from '../../src/suites/sql/index.js';
import { withoutSpans } from './helpers.js';
import { scribble } from './scribble.js';

const seconds = Number(process.env.DMF_FUZZ_SECONDS ?? 0);
const seed = Number(process.env.DMF_FUZZ_SEED ?? (seconds ? Date.now() : 20261020));
const length = seconds
  ? { numRuns: Number.POSITIVE_INFINITY, interruptAfterTimeLimit: seconds * 1000 }
  : { numRuns: 1000 };

/** Only the engine can stop a loop that never yields. */
const [call, context] = [new Script('work()'), createContext()];
const unlessItHangs = (work) => call.runInContext(Object.assign(context, { work }), { timeout: 30_000 });

const reached = { texts: 0, parsed: 0, evaluated: 0, lintFree: 0 };

function exercise(text) {
  const { statements, diagnostics } = parse(text);
  const expectation = parseExpectation(text);
  const linted = lintOffline([{ text }]);
  for (const { code, span, message, stack } of [...diagnostics, ...expectation.diagnostics, ...linted]) {
    expect(code, stack).not.toBe('internal');
    expect(span?.end.offset, message).toBeLessThanOrEqual(text.length);
  }
  expect(withoutSpans(parse(format(statements)))).toEqual(withoutSpans({ statements, diagnostics: [] }));
  if (diagnostics.length === 0) {
    const tidy = formatSource({ text });
    expect(formatSource({ text: tidy })).toBe(tidy);
  }
  for (const value of expectation.expression ? [null, 0, -1.5, 10n ** 38n, '1e-30', Number.NaN] : [])
    expect([true, false, null]).toContain(evaluate(expectation.expression, value));

  reached.texts++;
  reached.parsed += Number(diagnostics.length === 0);
  reached.evaluated += Number(expectation.expression !== undefined);
  reached.lintFree += Number(linted.length === 0);
}

test('no text makes the parser, the formatters, the evaluator or lint throw or hang', { timeout: 0 }, () => {
  fc.assert(
    fc.property(scribble, (text) => unlessItHangs(() => exercise(text))),
    { seed, endOnFailure: !process.env.DMF_FUZZ_SEED, ...length },
  );
  if (seconds) console.log({ seed, ...reached });
  // Texts that all stopped at their first word would prove nothing.
  for (const count of Object.values(reached)) expect(count).toBeGreaterThan(reached.texts / 100);
});

test('a time less a text is a fault of the metric', () => {
  const text =
    "CREATE DATA METRIC FUNCTION m (t TABLE(a DATE)) RETURNS NUMBER AS $$SELECT COUNT(a - 'x') FROM t$$";
  expect(lintOffline([{ text }])).toMatchObject([
    { code: 'signature', message: expect.stringContaining('has no meaning') },
  ]);
});
