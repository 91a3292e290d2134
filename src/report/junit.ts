import type { Diagnostic } from '../core/diagnostic.js';
import type { CheckResult, Report, Status } from '../core/report.js';
import { renderDiagnostic } from './diagnostics.js';
import { failsTheRun } from './outcome.js';
import { printable, printableLines } from './printable.js';
import type { RenderOptions } from './style.js';
import { detailsText, locationText, metricText, placeText, tableText, verdicts } from './words.js';

type CaseResult = 'failure' | 'error' | 'skipped';

type Attributes = Readonly<Record<string, string | number | null | undefined>>;

interface TestCase {
  readonly suite: string;
  readonly name: string;
  readonly file?: string | null;
  readonly line?: number;
  /** Absent when it passed. */
  readonly result?: CaseResult;
  readonly message: string;
  readonly text: string;
}

/** A value with no expectation was not tested, so it does not count as passed. */
const RESULTS: Partial<Record<Status, CaseResult>> = { fail: 'failure', error: 'error', measured: 'skipped' };

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/**
 * Renders a suite for each table. An error that refused or stopped the run is a case too, or the run would seem to
 * pass.
 */
export function renderJunit(report: Report, options: RenderOptions = {}): string {
  const faults = report.diagnostics.filter((found) => failsTheRun(found, options));
  const cases = [
    ...faults.map((found) => faultCase(found, options)),
    ...report.checks.map((check) => checkCase(check, options)),
  ];
  const suites = new Map<string, TestCase[]>(cases.map(({ suite }) => [suite, []]));
  for (const testCase of cases) suites.get(testCase.suite)?.push(testCase);

  const timestamp = report.measuredAt.replace(/\.\d+Z$|Z$/, '');
  const body = [...suites].flatMap(([name, members]) =>
    element('testsuite', { name, ...totals(members), timestamp }, members.flatMap(caseElement)),
  );
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    ...element('testsuites', { name: 'dmf', ...totals(cases) }, body),
    '',
  ].join('\n');
}

function checkCase(check: CheckResult, { warnError }: RenderOptions): TestCase {
  const graded = verdicts(check).map(({ text }) => printable(text));
  const said = [graded[0], check.message].filter(Boolean).join('; ');
  const place = printable(locationText(check));
  const table = tableText(check) !== check.table && printable(`on ${tableText(check)}`);
  const lines = [...graded, check.message, printable(detailsText(check)), table, place && `at ${place}`];
  return {
    suite: check.table,
    name: metricText(check),
    file: check.location.file,
    line: place ? check.location.line : undefined,
    result: check.status === 'warn' && warnError ? 'failure' : RESULTS[check.status],
    message: check.status === 'measured' ? `No expectation: ${said}` : said,
    text: (check.status === 'warn' ? 'Warning: ' : '') + lines.filter(Boolean).join('\n'),
  };
}

function faultCase(found: Diagnostic, options: RenderOptions): TestCase {
  return {
    suite: 'dmf',
    name: `${found.code} ${placeText(found.file, found.span?.start)}`.trimEnd(),
    file: found.file,
    line: found.span?.start.line,
    result: found.severity === 'error' ? 'error' : 'failure',
    message: found.message,
    text: renderDiagnostic(found, { ...options, color: false }),
  };
}

function totals(cases: readonly TestCase[]): Attributes {
  const having = (result: CaseResult) => cases.filter((testCase) => testCase.result === result).length;
  return {
    tests: cases.length,
    failures: having('failure'),
    errors: having('error'),
    skipped: having('skipped'),
  };
}

function caseElement({ suite, name, file, line, result, message, text }: TestCase): string[] {
  const tag = result ?? 'system-out';
  const content = printableLines(text).map(escapeXml).join('\n');
  const child = `${startTag(tag, { message: result && message })}${content}</${tag}>`;
  return element('testcase', { classname: suite, name, file, line }, [child]);
}

function element(tag: string, attributes: Attributes, children: readonly string[]): string[] {
  return [startTag(tag, attributes), ...children.map((child) => `  ${child}`), `</${tag}>`];
}

function startTag(tag: string, attributes: Attributes): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => ` ${name}="${escapeXml(printable(String(value)))}"`);
  return `<${tag}${written.join('')}>`;
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}
