import { describe, expect, it } from 'vitest';
import { YamlFile } from '../../src/config/yaml-file.js';
import { labels, read, sourcesYaml, told } from '../dbt/project/support.js';

function faultIn(text) {
  try {
    new YamlFile({ file: 'a.yml', text });
    return undefined;
  } catch (error) {
    return told(error.diagnostics[0]);
  }
}

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1, index)).join('\n');
const nested = (levels) => `${'['.repeat(levels)}1${']'.repeat(levels)}`;

describe('YAML', () => {
  it.each([
    [
      'lists of aliases',
      `a0: &a0 [x]\n${lines(40, (n, m) => `a${n}: &a${n} [*a${m}, *a${m}]`)}`,
      /^a.yml:2\d .*limit of 10000000 values/,
    ],
    [
      'merges of aliases',
      `a0: &a0 {}\n${lines(40, (n, m) => `a${n}: &a${n} {<<: [*a${m}, *a${m}]}`)}`,
      /^a.yml:2\d .*limit of 10000000 values/,
    ],
    ['too many aliases', `- &a x\n- [${'*a,'.repeat(100_001)}]`, /^a.yml:2 .*too many aliases/],
    ['an alias of itself', 'a: 1\nb: &b [*b]', /^a.yml:2 .*inside its own anchor/],
    ['201 levels', nested(201), /^a.yml:1 .*the limit is 200 levels/],
    ['more levels than the stack holds', nested(4_000_000), /^a.yml:1 .*the limit is 200 levels/],
    ['as many in a block', `${'- '.repeat(20_000)}a\nb: 1`, /^a.yml:1 .*200 levels/],
    [
      'levels made of aliases',
      `a0: &a0 x\n${lines(300, (n, m) => `a${n}: &a${n} [*a${m}]`)}`,
      /^a.yml:201 .*200 levels/,
    ],
    ['a second document', 'a: 1\n---\nb: 2', /^a.yml:2 This starts a second YAML document/],
    ['too much text', '#'.repeat(16_000_001), /a.yml is over the limit for YAML/],
  ])('with %s is refused', (_, text, expected) => {
    expect(faultIn(text)).toMatch(expected);
  });

  it.each([
    ['200 levels', nested(200)],
    ['an anchor that is used 2,000 times', `- &a {b: 1}\n${'- <<: *a\n'.repeat(2000)}`],
  ])('with %s is read', (_, text) => {
    expect(faultIn(text)).toBeUndefined();
  });
});

it.each([
  ["{{ 'x' | indent(3000000000) | length }}", 'too much memory'],
  [
    "{% set ns = namespace(s='x') %}{% for i in range(40) %}{% set ns.s = ns.s ~ ns.s %}{% endfor %}",
    // Filling 4 GB takes about as long as a template may run, so either limit can come first.
    '(too much memory|over 5 seconds)',
  ],
  [`{{ 1${' + 1'.repeat(50_000)} }}`, 'nests too deeply'],
  [
    "{% set s = 'x' * 9000000 %}{% for i in range(9000) %}{% set t = s | upper %}{% endfor %}",
    'over 5 seconds',
  ],
])('a template that takes too much (%#) spoils its source alone', async (template, cause) => {
  const tables = [`{name: t, identifier: "${template}"}`, `{name: u, identifier: "{{ 'v' }}"}`];
  const [spoilt, other] = (await read({ 'models/s.yml': sourcesYaml('a', ...tables) })).sources;
  expect(told(spoilt.fault)).toMatch(new RegExp(`^models/s.yml:5 .*${cause}`));
  expect(other).toMatchObject({ identifier: { name: 'v' } });
});

it('a selector is worked out once, however often it is used', async () => {
  const use = (number) => `{method: selector, value: s${number}}`;
  const doubling = lines(50, (n, m) => `- {name: s${n}, definition: {intersection: [${use(m)}, ${use(m)}]}}`);
  const files = {
    'models/s.yml': sourcesYaml('a', 'name: t', 'name: u'),
    'selectors.yml': `selectors:\n- {name: s0, definition: 'source:a.u'}\n${doubling}`,
  };
  expect(await labels(read(files, { selector: 's50' }))).toEqual(['a.u']);
});
