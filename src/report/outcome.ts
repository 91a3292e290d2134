import { type Diagnostic, isError } from '../core/diagnostic.js';
import { EXIT, exitCodeOf, type Report, type Status } from '../core/report.js';
import type { Color, RenderOptions } from './style.js';
import { count } from './words.js';

/** The overall result of a run. Every format and the exit code take it from here, so that they cannot disagree. */
export interface RunOutcome {
  readonly exitCode: number;
  readonly word: string;
  readonly color: Color;
  readonly summary: string;
}

const STATUS_WORDS: readonly [Status, string][] = [
  ['fail', 'failed'],
  ['error', 'could not be measured'],
  ['warn', 'warned'],
  ['pass', 'passed'],
  ['measured', 'measured only'],
];

export function failsTheRun(found: Diagnostic, { warnError = false }: RenderOptions): boolean {
  return isError(found) || (warnError && found.severity === 'warning');
}

export function outcomeOf(report: Report, options: RenderOptions): RunOutcome {
  const faults = report.diagnostics.filter((found) => failsTheRun(found, options));
  const exitCode = exitCodeOf(report, options) || (faults.length > 0 ? EXIT.violated : EXIT.met);
  const summary = options.lint ? lintSummary(report, options) : runSummary(report);
  if (exitCode === EXIT.met) {
    return { exitCode, word: 'OK', color: report.summary.warn > 0 ? 'yellow' : 'green', summary };
  }
  if (exitCode === EXIT.violated || options.lint) return { exitCode, word: 'FAILED', color: 'red', summary };
  return { exitCode, word: exitCode === EXIT.refused ? 'REFUSED' : 'INCOMPLETE', color: 'red', summary };
}

function runSummary({ checks, summary, diagnostics, measuredAt }: Report): string {
  const errors = diagnostics.filter(isError).length;
  const stopped = errors > 0 ? `${count(errors, 'error')}; ` : '';
  if (checks.length === 0) return `${stopped}no checks were run`;
  const counts = STATUS_WORDS.filter(([status]) => summary[status] > 0).map(
    ([status, word]) => `${summary[status]} ${word}`,
  );
  return `${stopped}${counts.join(', ')} (${count(checks.length, 'check')} as of ${measuredAt.replace(/\.\d+/, '')})`;
}

function lintSummary({ diagnostics }: Report, { sources = [] }: RenderOptions): string {
  const errors = diagnostics.filter(isError).length;
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning').length;
  return `${count(errors, 'error')} and ${count(warnings, 'warning')} in ${count(sources.length, 'file')}`;
}
