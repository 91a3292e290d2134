import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadSettings } from '../../src/config/load.js';
import { formatSource } from '../../src/parser/format/source.js';
import { lintOffline } from '../../src/suites/sql/index.js';
import { labels, read, refusal, sourcesYaml, told } from '../dbt/project/support.js';
import { folderWith } from './folder.js';

const [NBSP, ZWSP] = ['\u00a0', '\u200b'];
const ADD = 'ALTER TABLE t ADD DATA METRIC FUNCTION';

describe('in SQL', () => {
  const lint = (text) =>
    lintOffline([{ text }]).map(
      ({ span: { start }, message, hint }) => `${start.line}:${start.column} ${message} ${hint}`,
    );

  test.each([
    ['SELECT „a“', /^1:8 Found a curly quote \(U\+201E\)/],
    ["SELECT 'a’", /^1:8 This string is never closed. It holds a curly quote/],
    [`SELECT${ZWSP} 1`, /^1:7 Found an invisible character \(U\+200B\)/],
    [`${ADD} ROW_COUNT ON () EXPECTATION a (VALUE > 0), b${NBSP}(VALUE < 9)`, /^1:84 Found a no-break space/],
    [`SELECT DATE${NBSP}'2026-10-20'`, /^1:12 Found a no-break space/],
  ])('%s', (text, expected) => {
    expect(lint(text)).toEqual([expect.stringMatching(expected)]);
  });

  test.each(['\n', '\r\n', '\r'])('%j ends a line, in a body too, and is kept by fmt', (end) => {
    const metric = [
      'CREATE DATA METRIC FUNCTION m (t TABLE(a TEXT)) RETURNS NUMBER AS $$',
      '-- x',
      ' SELECT ‘a’$$',
    ];
    expect(lint(metric.join(end))).toEqual([expect.stringMatching(/^3:9 Found a curly quote/)]);
    expect(formatSource({ text: `-- x${end}SELECT 1` })).toBe(`-- x${end}SELECT 1;${end}`);
  });
});

describe('in dmf.yml', () => {
  async function load(yaml) {
    const settings = await loadSettings({ config: join(folderWith({ 'dmf.yml': yaml }), 'dmf.yml') }, {});
    return {
      checks: settings.checks(),
      routes: settings.routes(),
      target: settings.connections.get('default').target(),
    };
  }

  test.each([
    ['alerts:\n  routes:\n  - match: “shop.*”', ':3 Found a curly quote (U+201C)'],
    ['checks: [‘a’]', ':1 Found a curly quote (U+2018)'],
    [`checks:\n- a${NBSP}`, ':2 Found a no-break space'],
    [`checks:\n- a${ZWSP}b`, ':2 Found an invisible character'],
    [`checks:${NBSP}[a]`, ':1 Found a no-break space'],
    [`tables:\n${NBSP}${NBSP}a: a.csv`, ':2 Found a no-break space'],
    ['tables:\n  “a”: a.csv', ':2 Found a curly quote'],
    [`checks: [a]\ntables:${NBSP}{}\nhistory: {}`, 'Line 2 holds a no-break space'],
    [`history: {retain: 90${NBSP}days}`, 'It holds a no-break space'],
  ])('%j is refused', async (yaml, expected) => {
    expect(await refusal(load(yaml))).toContain(expected);
  });

  test('they are text inside quotes, inside a value or in a comment, and harmless where they are trimmed', async () => {
    const { routes, target } = await load(
      `# “x”${NBSP}\nconnections: {default: postgres://h/d${NBSP}}\nalerts:\n  routes:\n  - {match: '“a”', owner: the “A”${NBSP}team}`,
    );
    expect([target, routes]).toMatchObject([
      'postgres://h/d',
      [{ match: '“a”', owner: `the “A”${NBSP}team` }],
    ]);
  });
});

describe("in dbt's YAML", () => {
  const project = (table, options) => read({ 'models/s.yml': sourcesYaml('a', table) }, options);

  test.each([
    ['name: “t”', ':5 Found a curly quote'],
    ['name: t\n    loaded_at_query: “SELECT MAX(a) FROM {{ this }}”', ':6 Found a curly quote'],
    ["name: t\n    schema: x\n    identifier: “{{ var('x', 'y') }}”", ':7 Found a curly quote'],
    [`name: t\n    ${NBSP}${NBSP}freshness: null`, ':6 Found a no-break space'],
    [`name: t\n    freshness${ZWSP}: null`, ':6 Found an invisible character'],
  ])('%j is refused', async (table, expected) => {
    expect(await refusal(project(table))).toContain(expected);
  });

  test('a template with curly quotes says so', async () => {
    const { sources } = await project('{name: t, identifier: "{{ var(‘x’) }}"}');
    expect(told(sources[0].fault)).toContain('It holds a curly quote');
  });

  test('a var in curly quotes is refused on the command line, and a warning in the project', async () => {
    expect(await refusal(project('name: t', { vars: '{x: “y”}' }))).toContain('Found a curly quote');
    const files = {
      'dbt_project.yml': 'name: p\nvars:\n  x: “y”',
      'models/s.yml': sourcesYaml('a', 'name: t'),
    };
    expect((await read(files)).diagnostics.map(told)).toEqual([
      expect.stringContaining('dbt_project.yml:3 Found a curly'),
    ]);
  });

  test('a file whose keys all have them is not passed over', async () => {
    const files = {
      'models/a.yml': sourcesYaml('a', 'name: t'),
      'models/b.yml': '“sources”: [{“tables”: []}]',
    };
    expect(await refusal(read(files))).toContain('b.yml:1 Found a curly quote');
  });

  test('prose may hold them', async () => {
    const table = `name: t\n    description: “Orders”${NBSP}\n    meta: {équipe${NBSP}: ‘a’}`;
    expect(await labels(project(table))).toEqual(['a.t']);
  });
});
