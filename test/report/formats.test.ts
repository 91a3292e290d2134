import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { diagnostic } from '../../src/core/diagnostic.js';
import { FORMATS, renderJson } from '../../src/report/formats.js';
import { renderJunit } from '../../src/report/junit.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { check, graded, ONE_OF_EACH, readJson, readXml, reportOf } from './samples.js';

const SEEDED = { seed: 20261020, numRuns: 300 };

const PIECES = [
  ...'|\\`*_~<>&"\'[]()!#$\n\r\t\0\x1b\ud800\uffff a東😀',
  ']]>',
  '<b>',
  '&amp;',
  'http://a.example',
  'www.a.example',
  'a@b.example',
];
const awkwardText = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1 });

const everywhere = (text: string) => ({
  ...reportOf(
    [
      graded('1', 'VALUE = 0', false, {
        table: text,
        arguments: text,
        message: text,
        group: { [text]: text },
        details: { text },
      }),
    ],
    [diagnostic('query', text, { hint: text, file: text })],
  ),
  queries: [{ columns: [text], rows: [[text]] }],
});

const REFUSED = reportOf([], [diagnostic('syntax', 'Expected a name.')]);
const STOPPED = reportOf([check()], [diagnostic('cancelled', 'The run was cancelled.')]);

describe('JSON', () => {
  test('fits the schema and loses nothing', () => {
    const report = reportOf(ONE_OF_EACH);
    expect(readJson(renderJson(report))).toEqual(report);
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(readJson(renderJson(everywhere(text)))).toEqual(everywhere(text));
      }),
      SEEDED,
    );
  });

  test('has a schema that refuses an unknown status', () => {
    expect(() =>
      readJson(renderJson(reportOf([check()])).replace('"status": "pass"', '"status": "ok"')),
    ).toThrow();
  });
});

describe('JUnit', () => {
  const totals = (xml: string) => readXml(xml)[0];

  test('counts each status', () => {
    expect(totals(renderJunit(reportOf(ONE_OF_EACH)))).toMatchObject({
      tests: '5',
      failures: '1',
      errors: '1',
      skipped: '1',
    });
  });

  test('fails a warning with --warn-error', () => {
    expect(totals(renderJunit(reportOf(ONE_OF_EACH), { warnError: true }))).toMatchObject({ failures: '2' });
  });

  test.each([REFUSED, STOPPED])('is not green for a run that was refused or stopped', (report) => {
    expect(totals(renderJunit(report))).toMatchObject({ errors: '1' });
    expect(readXml(renderJunit(report)).map(({ tag }) => tag)).toContain('error');
  });

  test('keeps text as text', () => {
    expect(readXml(renderJunit(everywhere('<a b="&">')))).toContainEqual(
      expect.objectContaining({ classname: '<a b="&">' }),
    );
    const tags = (text: string) => readXml(renderJunit(everywhere(text))).map(({ tag }) => tag);
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(tags(text)).toEqual(tags('plain'));
      }),
      SEEDED,
    );
  });
});

describe('Markdown', () => {
  const html = (text: string) => marked.parse(renderMarkdown(everywhere(text)), { async: false });

  test('lists the worst first', () => {
    expect(renderMarkdown(reportOf(ONE_OF_EACH)).match(/failing|missing|empty|passing|watched/g)).toEqual([
      'failing',
      'missing',
      'empty',
      'passing',
      'watched',
    ]);
  });

  test.each([
    [REFUSED, 'REFUSED'],
    [STOPPED, 'INCOMPLETE'],
  ])('is not green for a run that was refused or stopped', (report, word) => {
    expect(renderMarkdown(report)).toMatch(new RegExp(`^## Data quality: ${word}\n`));
    expect(renderMarkdown(report)).toContain(report.diagnostics[0]?.message);
  });

  test('keeps text as text', () => {
    expect(html('a|b *c* <d> \\| e_f')).toContain('<td>a|b *c* &lt;d&gt; \\| e_f</td>');
    const tags = (text: string) => html(text).match(/<(?!br>)[^>]*>/g);
    fc.assert(
      fc.property(awkwardText, (text) => {
        expect(tags(text)).toEqual(tags('plain'));
      }),
      SEEDED,
    );
  });
});

test.each([
  ['JUnit', renderJunit],
  ['Markdown', renderMarkdown],
])('%s gives no place to a check that stands in no file', (_, render) => {
  const nowhere = graded('7', 'VALUE = 0', false, { location: { file: null, line: 1, column: 1 } });
  expect(render(reportOf([nowhere]), {})).not.toMatch(/1:1|line=|\bat\b/);
});

test.each([...FORMATS])('%s shows no stack unless verbose', (_, render) => {
  const report = reportOf([], [{ ...diagnostic('internal', 'Internal error: oops'), stack: 'at somewhere' }]);
  expect(render(report, {})).not.toContain('at somewhere');
});
