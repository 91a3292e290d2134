import { TEXT } from '../../../config/values.js';
import type { Criteria } from '../source.js';
import { hasThreshold, mergeCriteria, readCriteria } from './criteria.js';
import type { Declaration, Properties } from './declarations.js';
import { FLAG } from './kinds.js';
import type { ProjectConfig } from './project-config.js';
import type { Value, Warn } from './value.js';

/** A table, with the levels of dbt_project.yml that reach it. Each key is inherited by a rule of its own. */
export interface Configured extends Declaration {
  readonly project: ProjectConfig;
}

/** The one that tells when rows were loaded, if any. */
export interface LoadedAt {
  readonly field?: Value;
  readonly query?: Value;
}

const inConfig = (properties: Properties, key: string) => properties.get('config').get(key);

/** Weakest first. */
function layers({ source, table }: Configured, key: string): Value[] {
  return [source, table].flatMap((properties) => [properties.get(key), inConfig(properties, key)]);
}

export function isEnabled({ project, source, table }: Configured): boolean {
  const written = [source, table].map((properties) => inConfig(properties, 'enabled'));
  const values = [...project.defaults('enabled'), ...written, ...project.overrides('enabled')];
  return values.findLast((value) => value.isWritten)?.as(FLAG) ?? true;
}

/** The tags in the YAML replace those of its own project, even when there are none. */
export function tagsOf(configured: Configured): string[] {
  const override = configured.project.overrides('tags').at(-1);
  const lists = override ? [override] : layers(configured, 'tags');
  return lists.flatMap((list) => list.oneOrMore).map((tag) => tag.required(TEXT));
}

/** Weakest first. */
export function metasOf(configured: Configured): Value[] {
  const { project } = configured;
  return [...project.defaults('meta'), ...layers(configured, 'meta'), ...project.overrides('meta')];
}

/** dbt-duckdb reads a source that has one from files. */
export function externalLocationOf(configured: Configured): Value | undefined {
  const inMeta = metasOf(configured).map((meta) => meta.get('external_location'));
  return [...inMeta, ...layers(configured, 'external_location')].findLast(hasValue);
}

/** The YAML merges key by key. dbt_project.yml gives whole blocks. */
export function criteriaOf(configured: Configured, warn: Warn): Criteria | null {
  const override = configured.project.overrides('freshness').at(-1);
  if (override) return readCriteria(override, warn);
  const merged = layers(configured, 'freshness')
    .map((value) => readCriteria(value, warn))
    .reduce(mergeCriteria);
  const fallback = configured.project.defaults('freshness').at(-1);
  return merged === null || hasThreshold(merged) || !fallback ? merged : readCriteria(fallback, warn);
}

export function loadedAtOf({ project, source, table }: Configured, warn: Warn): LoadedAt {
  const override = inProject(project.overrides);
  if (override) return override;
  const [outer, inner] = [writtenOn(source), writtenOn(table)];
  if (inner.query || table.get('loaded_at_field').isWritten) return inner;
  if (inner.field && outer.query) {
    const hint = 'Write it on the table itself, outside config.';
    warn(inner.field.warning("is ignored: as in dbt, the source's loaded_at_query wins", hint));
    return outer;
  }
  return [inner, outer].find(({ field, query }) => field ?? query) ?? inProject(project.defaults) ?? {};
}

/** Here the top level beats `config`. */
function writtenOn(properties: Properties): LoadedAt {
  const [field, query] = ['loaded_at_field', 'loaded_at_query'].map((key) =>
    [properties.get(key), inConfig(properties, key)].find(hasValue),
  );
  if (field && query) throw query.fault('cannot stand beside loaded_at_field', 'Remove one of them.');
  return { field, query };
}

function inProject(values: (key: string) => Value[]): LoadedAt | undefined {
  const [field, query] = ['loaded_at_field', 'loaded_at_query'].map((key) => values(key).at(-1));
  if (query && hasValue(query)) return { query };
  return field && { field };
}

/** Without rendering it, since a query needs `this`. */
const hasValue = ({ written }: Value) => written !== undefined && written !== null;
