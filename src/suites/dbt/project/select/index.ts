import { diagnostic } from '../../../../core/diagnostic.js';
import type { DiagnosticSet } from '../findings.js';
import type { ProjectOptions } from '../index.js';
import type { ConfiguredTable } from '../inheritance.js';
import type { Package } from '../packages.js';
import { warning } from '../value.js';
import type { TableTest } from './methods.js';
import { NamedSelectors } from './named.js';
import { anyOf, except, matchesOf, suggestionFor, type Term, termsIn } from './terms.js';

export interface SourceSelection {
  readonly test: TableTest;
  /** The terms of --select. */
  readonly terms: readonly Term[];
}

export function selectionOf(
  options: ProjectOptions,
  root: Package,
  tables: readonly ConfiguredTable[],
  { add }: DiagnosticSet,
): SourceSelection {
  const hasFlags = [...options.select, ...options.exclude].some((text) => text.trim() !== '');
  const isUnmatched = (term: Term) => matchesOf(term, tables).length === 0;
  const complaint = ({ text }: Term) => `${text} matches no source`;
  // Only `source:` terms are reported, since other methods may be meant for models.
  const isMisspelt = (term: Term) => /\bsource:/.test(term.text) && isUnmatched(term);

  const selectors = options.selector || !hasFlags ? new NamedSelectors(root) : undefined;
  const name = options.selector || selectors?.defaultName;
  if (selectors && name) {
    const test = selectors.named(name);
    if (hasFlags) add(warning('--select and --exclude are ignored beside --selector, as in dbt'));
    if (!options.selector)
      add({ ...warning(`Using the default selector ${name} of selectors.yml`), severity: 'notice' });
    for (const term of selectors.terms.filter(isMisspelt))
      add(warning(complaint(term), { ...term.at.place, hint: suggestionFor(term, tables) }));
    return { test, terms: [] };
  }

  const [terms, exclusions] = [termsIn(options.select, root), termsIn(options.exclude, root)];
  for (const term of terms.filter(isUnmatched))
    add(diagnostic('nothing-to-run', `--select ${complaint(term)}`, { hint: suggestionFor(term, tables) }));
  for (const term of exclusions.filter(isMisspelt))
    add(warning(`--exclude ${complaint(term)}`, { hint: suggestionFor(term, tables) }));
  const kept = terms.length === 0 ? () => true : anyOf(terms.map(({ test }) => test));
  return { test: except(kept, anyOf(exclusions.map(({ test }) => test))), terms };
}
