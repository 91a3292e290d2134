// Texts made by a random walk through the parser's own grammar, and then damaged.
import fc from 'fast-check';
import { FUNCTIONS } from '../../src/binder/functions/index.js';
import { METRICS } from '../../src/metrics/index.js';
import { expression } from '../../src/parser/grammar/operators.js';
import { query } from '../../src/parser/grammar/queries.js';
import { statement } from '../../src/parser/grammar/statements.js';
import { KEYWORDS } from '../../src/parser/index.js';

const NAMES = [
  'VALUE',
  'a',
  'b',
  't',
  'm',
  'day',
  'NUMBER',
  'DATE',
  '"a b"',
  '"x""\n"',
  'é',
  'ſum',
  'constructor',
  '__proto__',
];
const TYPES = [
  'NUMBER',
  'NUMBER(38, 2)',
  'TEXT',
  'DATE',
  'TIMESTAMP_NTZ',
  'TIMESTAMP_TZ',
  'FLOAT',
  'BOOLEAN',
];
const NUMBERS = ['0', '1', '2', '1001', '.5', '1.', '1e400', '1e-400', '9'.repeat(40)];
const STRINGS = [
  '',
  'a',
  '(',
  '\\\\d+',
  '%_',
  'a.csv',
  '1',
  '2 hours',
  '1 month',
  '2026-10-20',
  '9999-12-31 23:59:59',
  'YYYY-MM',
  'Asia/Tokyo',
  'day',
  'LOW',
  '5 MINUTE',
  'USING CRON 0 8 * * * UTC',
];
const ODDITIES = [
  ...'(),.;*-+\'"\\=\r\n\t\0\u00a0\u200b\u2018\ufeff\ud800',
  '$$',
  '/*',
  '*/',
  '--',
  '::',
  '->',
  '--x\n',
  '/*x*/',
];

/** Each choice is read from a tape, so fast-check can shrink it. Past its end, every choice is the shortest. */
function walker(tape) {
  let position = 0;
  const below = (count) => (tape[position++] ?? 0) % count;
  const pick = (options) => options[below(options.length)];
  const repeat = (count, write) => Array.from({ length: count }, write).join(' ');

  const TOKENS = {
    name: () => pick(below(20) === 19 ? KEYWORDS : NAMES),
    word: () => TOKENS.name(),
    number: () => pick(NUMBERS),
    string: () => `'${pick(STRINGS)}'`,
    token: () => pick(NAMES),
  };

  /** What gets past the checks of names, and so further than the grammar alone would. */
  const LIKELY = {
    type: () => pick(TYPES),
    typedLiteral: () => `DATE ${TOKENS.string()}`,
    interval: () => `INTERVAL '${pick(NUMBERS)} ${pick(['days', 'months', 's'])}'`,
    objectName: () => pick(['t', 'm', 's.t']),
    metric() {
      const { name, example } = pick([...METRICS.values()]);
      return `${name} ON (${below(4) === 3 ? `a, a -> ${write(expression)}` : example[0]})`;
    },
    columnOrCall: () =>
      below(2) === 0
        ? pick(['VALUE', 'a', 'b'])
        : `${pick([...FUNCTIONS.keys()])}(${Array.from({ length: 1 + below(3) }, () => write(expression)).join(', ')})`,
  };

  /** Most expressions are outside the language of expectations. */
  const amount = () =>
    pick([
      () => 'VALUE',
      TOKENS.number,
      TOKENS.number,
      LIKELY.interval,
      () => 'NULL',
      () => `${pick(['- ', 'ABS'])}(${amount()})`,
      () => `${amount()} ${pick([...'+-*/%'])} ${amount()}`,
      () => `(${amount()} ${pick([...'+-*/%'])} ${amount()})`,
    ])();
  const condition = () =>
    pick([
      () => `${amount()} ${pick(['=', '<', '>=', '!=', 'IS DISTINCT FROM'])} ${amount()}`,
      () => `${amount()} ${pick(['', 'NOT'])} BETWEEN ${amount()} AND ${amount()}`,
      () => `${amount()} IN (${amount()}, ${amount()})`,
      () => `NOT (${condition()})`,
      () => `${condition()} ${pick(['AND', 'OR'])} ${condition()}`,
      () => `VALUE < ${write(expression)}`,
    ])();

  function write(syntax) {
    switch (syntax.type) {
      case 'token':
        return TOKENS[syntax.token.name]?.() ?? syntax.token.LABEL;
      case 'rule':
        return Object.hasOwn(LIKELY, syntax.name) && below(8) < 7
          ? LIKELY[syntax.name]()
          : write(syntax.body());
      case 'sequence':
        return syntax.items.map(write).filter(Boolean).join(' ');
      case 'choice':
        return write(pick(syntax.options));
      case 'optional':
        return repeat(pick([0, 0, 0, 1]), () => write(syntax.body));
      default:
        return repeat(pick([0, 0, 0, 0, 0, 0, 0, 0, 1, 2]), () => write(syntax.body));
    }
  }

  const metricOf = (body) =>
    `CREATE DATA METRIC FUNCTION m (t TABLE(a ${pick(TYPES)}, b ${pick(TYPES)})) RETURNS NUMBER AS $$${body}$$`;
  const check = () => `ALTER TABLE t ADD DATA METRIC FUNCTION ${LIKELY.metric()}`;
  const STARTS = [
    () => write(statement),
    () => repeat(3, () => `${write(statement)};`),
    () => write(expression),
    condition,
    () => `${check()} EXPECTATION e (${condition()})`,
    () => `${check()} FILTER (${write(expression)})`,
    () => metricOf(write(query)),
    () => metricOf(write(expression)),
    () => metricOf(`SELECT COUNT(${write(expression)}) FROM t`),
  ];
  return pick(STARTS)();
}

/** Replaces a stretch with something odd, or with many copies of itself. */
function damage(text, [at, length, change]) {
  const start = at % (text.length + 1);
  const middle = typeof change === 'string' ? change : text.slice(start, start + length).repeat(change);
  return text.slice(0, start) + middle + text.slice(start + length);
}

const change = fc.oneof(
  fc.constantFrom(...ODDITIES),
  fc.constantFrom(...KEYWORDS).map((word) => ` ${word} `),
  fc.string({ unit: 'binary', maxLength: 3 }),
  fc.constantFrom(0, 2, 40, 600),
);
const damages = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constant(0), fc.nat(16)), change), { maxLength: 3 });
const tape = fc.noBias(fc.array(fc.nat(99_999), { maxLength: 300, size: 'max' }));

export const scribble = fc
  .tuple(tape, fc.oneof(fc.constant([]), damages))
  .map(([choices, done]) => done.reduce(damage, walker(choices)));
