import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CHROMIUM, newPage } from '../support/browser.js';

const SCRIPT = `
  import { evaluate, format, parse, parseExpectation } from '/parser.js';
  const { statements, diagnostics } = parse('alter table t add data metric function ROW_COUNT on ();\\nSELEC 1');
  const { expression } = parseExpectation('VALUE BETWEEN -3600 AND 3600');
  document.body.textContent = JSON.stringify({
    kinds: parse(format(statements)).statements.map(({ kind }) => kind),
    faults: diagnostics.map(({ code, span }) => [code, span.start.line]),
    verdicts: [900, 3601n, '3600.000000000000000001', null].map((value) => evaluate(expression, value)),
  });`;

const FILES = {
  '/': '<!doctype html><script type="module" src="/page.js"></script>',
  '/page.js': SCRIPT,
  '/parser.js': readFileSync(new URL('../../dist/parser.js', import.meta.url)),
};

test.skipIf(!CHROMIUM)('opendmf/parser runs in Chromium as it is, even where eval is forbidden', async () => {
  const page = await newPage();
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({
      body: FILES[pathname] ?? '',
      contentType: `text/${pathname.endsWith('.js') ? 'javascript' : 'html'}`,
      headers: { 'Content-Security-Policy': "script-src 'self'" },
    });
  });
  await page.goto('http://parser.test/');
  expect(JSON.parse(await page.textContent('body'))).toEqual({
    kinds: ['addMetrics'],
    faults: [['syntax', 2]],
    verdicts: [true, false, false, null],
  });
});
