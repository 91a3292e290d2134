import { type Diagnostic, fault, notice } from '../core/diagnostic.js';
import type { CheckResult } from '../core/report.js';
import { METRICS } from '../metrics/index.js';
import { formatSource } from '../parser/format/source.js';
import { formatName, type TableName } from '../parser/index.js';
import type { RunOptions, Workspace } from '../suites/sql/index.js';
import { profile } from './profile.js';
import type { Rule, Section } from './rule.js';
import { freshness, key, nulls, volume } from './shape.js';
import { association, columnsOf, runnerFor, type Subject } from './subject.js';
import { values } from './values.js';

export interface Request {
  readonly table: TableName;
  /** How the starter file names the table: a path in it counts from where it is saved. */
  readonly savedAs: TableName;
  readonly filter?: string;
}

/** A starter file. Every check in it has just been run, and has passed. */
export async function suggest(
  workspace: Workspace,
  { table, savedAs, filter }: Request,
  options: RunOptions = {},
): Promise<{ text: string; diagnostics: Diagnostic[] }> {
  const subject = { table: formatName(table), filter, run: runnerFor(workspace, options) };
  const seen = await profile(subject, await columnsOf(workspace, table, options));
  const sections = [volume, key, freshness, nulls, values].map((section) => section(seen));

  const rules = sections.flatMap(({ choices }) => choices.flat()).filter(({ metric }) => METRICS.has(metric));
  const results = await tryOut(subject, rules);
  const passes = (rule: Rule) => results.get(rule)?.status === 'pass';
  const surprises = rules.filter((rule) => !rule.isGuess && !passes(rule));
  const diagnostics = surprises.map((rule) =>
    notice(`${rule.metric} ON (${rule.on}) is left out: ${results.get(rule)?.message ?? 'it does not pass'}`),
  );
  if (!rules.some(passes)) throw fault('query', `No check passes. ${diagnostics[0]?.message}`);

  return { text: render({ ...subject, table: formatName(savedAs) }, sections, passes), diagnostics };
}

const clause = (subject: Subject, { metric, on, name, expectation }: Rule) =>
  `${association(subject, metric, on)} EXPECTATION ${name} (${expectation})`;

const opening = ({ table }: Subject) => `ALTER TABLE ${table} ADD DATA METRIC FUNCTION`;

/** In one run, so that they share their scans. Results come in the order of the rules. */
async function tryOut(subject: Subject, rules: readonly Rule[]): Promise<Map<Rule, CheckResult | undefined>> {
  const { checks } = await subject.run(`${opening(subject)} ${rules.map((rule) => clause(subject, rule))}`);
  if (checks.length !== rules.length) throw fault('internal', 'Internal error: a check was not tried');
  return new Map(rules.map((rule, index) => [rule, checks[index]]));
}

function render(subject: Subject, sections: readonly Section[], passes: (rule: Rule) => boolean): string {
  const kept = sections.map((section) => ({
    ...section,
    rules: section.choices.flatMap((choice) => choice.find(passes) ?? []),
  }));
  const last = kept.flatMap(({ rules }) => rules).at(-1);
  const line = (rule: Rule) =>
    `${clause(subject, rule)}${rule === last ? ';' : ','}${rule.seen ? ` -- seen: ${rule.seen}` : ''}`;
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
