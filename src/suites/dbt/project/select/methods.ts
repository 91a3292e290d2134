import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fault } from '../../../../core/diagnostic.js';
import { didYouMean } from '../../../../core/suggest.js';
import { type ConfiguredTable, metasOf, tagsOf } from '../inheritance.js';
import type { Package } from '../packages.js';
import { nameMatcher, pathMatcher } from './wildcards.js';

/** Tests whether a table is selected. Throws if it needs a value that cannot be rendered. */
export type TableTest = (table: ConfiguredTable) => boolean;

type Method = (value: string, root: Package) => TableTest;

export interface SelectorCriterion {
  readonly text: string;
  readonly method: string;
  readonly value: string;
  /** A leading `+`. A trailing one is left out, since nothing downstream is a source. */
  readonly parents?: boolean;
  /** A leading `@`. */
  readonly childrensParents?: boolean;
}

const source: Method = (value) => {
  const parts = value.split('.');
  if (parts.length > 3)
    throw fault('usage', `source:${value} is not of the form source, source.table or package.source.table`);
  const patterns = (parts.length === 3 ? parts : ['*', ...parts]).map(nameMatcher);
  return ({ owner, sourceName, name }) =>
    [owner.name, sourceName, name].every((part, index) => patterns[index]?.(part) ?? true);
};

const tag: Method = (value) => {
  const matches = nameMatcher(value);
  return (table) => tagsOf(table).some(matches);
};

/** dbt expands the pattern in the user's project, and compares each package's own paths with the result. */
const path: Method = (value, root) => {
  const matches = pathMatcher(posix.normalize(value.replaceAll('\\', '/')).replace(/\/$/, ''));
  return ({ file }) =>
    ['.', ...file.inPackage.split('/').map((_, index, steps) => steps.slice(0, index + 1).join('/'))].some(
      (each) => matches(each) && existsSync(join(root.folder, each)),
    );
};

const file: Method = (value) => {
  const matches = nameMatcher(value);
  return (table) => {
    const { base, name } = posix.parse(table.file.inPackage);
    return matches(base) || matches(name);
  };
};

const inPackage: Method = (value, root) => {
  const matches = nameMatcher(value === 'this' ? root.name : value);
  return ({ owner }) => matches(owner.name);
};

const meta =
  (key: string, inner: readonly string[]): Method =>
  (value) =>
  (table) => {
    const found = metasOf(table)
      .map((each) => each.get(key))
      .findLast((each) => each.isWritten);
    const items = found && inner.reduce((parent, step) => parent.get(step), found).oneOrMore;
    return (
      items?.some(({ data }) => String(data) === (typeof data === 'boolean' ? value.toLowerCase() : value)) ??
      false
    );
  };

const nothing: Method = () => () => false;

/** In dbt these methods select other kinds of resource, and never a source. */
const OTHER_RESOURCE_METHODS =
  'fqn access exposure group metric saved_query semantic_model test_name test_type unit_test version config.materialized';

const METHODS = new Map<string, Method>([
  ...Object.entries({ source, tag, path, file, package: inPackage, 'config.tags': tag }),
  ['resource_type', (value) => () => value === 'source'],
  ...OTHER_RESOURCE_METHODS.split(' ').map((name) => [name, nothing] as const),
]);

const STATE_METHODS = ['state', 'result', 'source_status'];

export function testOf(
  { text, method, value, parents, childrensParents }: SelectorCriterion,
  root: Package,
): TableTest {
  const hint = 'Select by source:, tag:, path:, file:, package: or config.meta.';
  const refuse = (reason: string, advice = hint) =>
    fault('usage', `The selector ${text} ${reason}`, { hint: advice });
  // A source has no parents, but a model that the same criterion selects may have sources among its own.
  const isOnlySources = method === 'source' || (method === 'resource_type' && value === 'source');
  if (childrensParents || (parents && !isOnlySources))
    throw refuse('needs the graph of models, which dmf does not build');
  if (STATE_METHODS.includes(method))
    throw refuse("needs the state of one of dbt's runs, which dmf does not compare");

  const [key, ...inner] = /^config\.meta\.(.+)/.exec(method)?.[1]?.split('.') ?? [];
  const found = key === undefined ? METHODS.get(method) : meta(key, inner);
  if (found) return found(value, root);
  throw refuse(`has the method ${method}, which is not supported`, didYouMean(method, [...METHODS.keys()]));
}

const CRITERION = /^(?<at>@)?(?<parents>\d*\+)?(?:(?<method>[\w.]+):)?(?<value>.*?)(?:\+\d*)?$/s;

export function parseCriterion(text: string): SelectorCriterion {
  const { at, parents, method, value = '' } = CRITERION.exec(text)?.groups ?? {};
  const implied = /[\\/]/.test(value) ? 'path' : /\.ya?ml$/i.test(value) ? 'file' : 'fqn';
  return { text, method: method ?? implied, value, parents: Boolean(parents), childrensParents: Boolean(at) };
}
