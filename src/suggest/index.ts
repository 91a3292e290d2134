import { type Diagnostic, fault, notice } from '../core/diagnostic.js';
import type { CheckResult } from '../core/report.js';
import { METRICS } from '../metrics/index.js';
import { formatSource } from '../parser/format/source.js';
import { formatName, type TableName } from '../parser/index.js';
import type { RunOptions, Workspace } from '../suites/sql/index.js';
import { profile } from './profile.js';
import type { Section, Suggestion } from './rule.js';
import { freshness, key, nulls, volume } from './shape.js';
import { association, columnsOf, type ProfiledRows, runnerFor } from './subject.js';
import { values } from './values.js';

export interface SuggestRequest {
  readonly table: TableName;
  /** How the starter file names the table: a path in it counts from where it is saved. */
  readonly savedAs: TableName;
  readonly filter?: string;
}

/** A starter file. Every check in it has just been run, and has passed. */
export async function suggest(
  workspace: Workspace,
  { table, savedAs, filter }: SuggestRequest,
  options: RunOptions = {},
): Promise<{ text: string; diagnostics: Diagnostic[] }> {
  const subject = { table: formatName(table), filter, run: runnerFor(workspace, options) };
  const seen = await profile(subject, await columnsOf(workspace, table, options));
  const sections = [volume, key, freshness, nulls, values].map((section) => section(seen));

  const suggestions = sections
    .flatMap(({ choices }) => choices.flat())
    .filter(({ metric }) => METRICS.has(metric));
  const results = await runAll(subject, suggestions);
  const passes = (suggestion: Suggestion) => results.get(suggestion)?.status === 'pass';
  const unexpected = suggestions.filter((suggestion) => !suggestion.isGuess && !passes(suggestion));
  const diagnostics = unexpected.map((suggestion) =>
    notice(
      `${suggestion.metric} ON (${suggestion.on}) is left out: ${results.get(suggestion)?.message ?? 'it does not pass'}`,
    ),
  );
  if (!suggestions.some(passes)) throw fault('query', `No check passes. ${diagnostics[0]?.message}`);

  return { text: render({ ...subject, table: formatName(savedAs) }, sections, passes), diagnostics };
}

const clause = (subject: ProfiledRows, { metric, on, name, expectation }: Suggestion) =>
  `${association(subject, metric, on)} EXPECTATION ${name} (${expectation})`;

const opening = ({ table }: ProfiledRows) => `ALTER TABLE ${table} ADD DATA METRIC FUNCTION`;

/** Runs all the suggestions together, so that they share scans. Results come in the order of the suggestions. */
async function runAll(
  subject: ProfiledRows,
  suggestions: readonly Suggestion[],
): Promise<Map<Suggestion, CheckResult | undefined>> {
  const { checks } = await subject.run(
    `${opening(subject)} ${suggestions.map((suggestion) => clause(subject, suggestion))}`,
  );
  if (checks.length !== suggestions.length) throw fault('internal', 'Internal error: a check was not tried');
  return new Map(suggestions.map((suggestion, index) => [suggestion, checks[index]]));
}

function render(
  subject: ProfiledRows,
  sections: readonly Section[],
  passes: (suggestion: Suggestion) => boolean,
): string {
  const kept = sections.map((section) => ({
    ...section,
    rules: section.choices.flatMap((choice) => choice.find(passes) ?? []),
  }));
  const last = kept.flatMap(({ rules }) => rules).at(-1);
  const line = (suggestion: Suggestion) =>
    `${clause(subject, suggestion)}${suggestion === last ? ';' : ','}${suggestion.seen ? ` -- seen: ${suggestion.seen}` : ''}`;
  const remarks = kept.flatMap(({ rules, otherwise }) => (rules.length === 0 && otherwise) || []);
  const blocks = kept
    .filter(({ rules }) => rules.length > 0)
    .map(({ heading, rules }) => [`-- ${heading}`, ...rules.map(line)].join('\n'));
  const text = [
    '-- A start from dmf suggest. It describes the data as it is: keep what should stay true.',
    ...remarks.map((remark) => `-- ${remark}`),
    opening(subject),
    blocks.join('\n\n'),
  ].join('\n');
  return formatSource({ text });
}
