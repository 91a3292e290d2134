import { didYouMean } from '../../../../core/suggest.js';
import { labelOf } from '../declarations.js';
import { attempt } from '../findings.js';
import { type ConfiguredTable, tagsOf } from '../inheritance.js';
import type { Package } from '../packages.js';
import { parseCriterion, type TableTest, testOf } from './methods.js';

/** Criteria joined by commas, all of which must hold. */
export interface Term {
  readonly text: string;
  readonly test: TableTest;
}

export const anyOf =
  (tests: readonly TableTest[]): TableTest =>
  (table) =>
    tests.some((test) => test(table));

export const allOf =
  (tests: readonly TableTest[]): TableTest =>
  (table) =>
    tests.every((test) => test(table));

export const except =
  (kept: TableTest, left: TableTest): TableTest =>
  (table) =>
    kept(table) && !left(table);

export function termsIn(texts: readonly string[], root: Package): Term[] {
  return texts
    .flatMap((text) => text.match(/\S+/g) ?? [])
    .map((text) => ({
      text,
      test: allOf(text.split(',').map((part) => testOf(parseCriterion(part), root))),
    }));
}

/** The tables that a term matches. A table that cannot be tested counts, since it may be the one that was meant. */
export function matchesOf({ test }: Term, tables: readonly ConfiguredTable[]): ConfiguredTable[] {
  return tables.filter((table) => attempt(() => test(table)) !== false);
}

export function suggestionFor({ text }: Term, tables: readonly ConfiguredTable[]): string {
  const sources = [...new Set(tables.map(({ sourceName }) => `source:${sourceName}`))];
  const tags = tables
    .map((table) => attempt(() => tagsOf(table)))
    .flatMap((each) => (Array.isArray(each) ? each : []));
  const { method, value } = parseCriterion(text);
  const named = tables.find(({ name }) => name === value);
  if (named && method !== 'tag') return `Did you mean source:${labelOf(named)}?`;
  if (method === 'tag') {
    const near = didYouMean(value, tags)?.replace('mean ', 'mean tag:');
    return (
      (!tags.includes(value) && near) ||
      'As in dbt, a source has the tags in its YAML, and not the +tags of its dbt_project.yml.'
    );
  }
  const names = tables.flatMap((table) => [table.sourceName, labelOf(table)]);
  const near = didYouMean(value, names);
  return near?.replace('mean ', 'mean source:') ?? `Try ${sources.slice(0, 5).join(', ')}.`;
}
