import { TEXT } from '../../../config/values.js';
import type { Criteria } from '../source.js';
import { hasThreshold, mergeCriteria, readCriteria } from './criteria.js';
import type { Declaration, Properties } from './declarations.js';
import { FLAG } from './kinds.js';
import type { ProjectConfig } from './project-config.js';
import type { DbtValue, Warn } from './value.js';

/** A table, with the levels of dbt_project.yml that reach it. Each key is inherited by a rule of its own. */
export interface ConfiguredTable extends Declaration {
  readonly project: ProjectConfig;
}

/** The column or the query that tells when rows were loaded, if there is one. */
export interface LoadedAt {
  readonly field?: DbtValue;
  readonly query?: DbtValue;
}

const inConfig = (properties: Properties, key: string) => properties.get('config').get(key);

/** A key's values on the source and on the table, from the lowest precedence to the highest. */
function layers({ source, table }: ConfiguredTable, key: string): DbtValue[] {
  return [source, table].flatMap((properties) => [properties.get(key), inConfig(properties, key)]);
}

export function isEnabled({ project, source, table }: ConfiguredTable): boolean {
  const written = [source, table].map((properties) => inConfig(properties, 'enabled'));
  const values = [...project.defaults('enabled'), ...written, ...project.overrides('enabled')];
  return values.findLast((value) => value.isWritten)?.as(FLAG) ?? true;
}

/** The tags in the YAML replace those of its own project, even when there are none. */
export function tagsOf(configured: ConfiguredTable): string[] {
  const override = configured.project.overrides('tags').at(-1);
  const lists = override ? [override] : layers(configured, 'tags');
  return lists.flatMap((list) => list.oneOrMore).map((tag) => tag.required(TEXT));
}

/** A table's `meta` blocks, from the lowest precedence to the highest. */
export function metasOf(configured: ConfiguredTable): DbtValue[] {
  const { project } = configured;
  return [...project.defaults('meta'), ...layers(configured, 'meta'), ...project.overrides('meta')];
}

/** A source's `external_location`, which makes dbt-duckdb read it from files. */
export function externalLocationOf(configured: ConfiguredTable): DbtValue | undefined {
  const inMeta = metasOf(configured).map((meta) => meta.get('external_location'));
  return [...inMeta, ...layers(configured, 'external_location')].findLast(hasValue);
}

/** Freshness in the YAML is merged key by key, while dbt_project.yml sets whole blocks. */
export function criteriaOf(configured: ConfiguredTable, warn: Warn): Criteria | null {
  const override = configured.project.overrides('freshness').at(-1);
  if (override) return readCriteria(override, warn);
  const merged = layers(configured, 'freshness')
    .map((value) => readCriteria(value, warn))
    .reduce(mergeCriteria);
  const fallback = configured.project.defaults('freshness').at(-1);
  return merged === null || hasThreshold(merged) || !fallback ? merged : readCriteria(fallback, warn);
}

export function loadedAtOf({ project, source, table }: ConfiguredTable, warn: Warn): LoadedAt {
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

/** For these two keys, the top level takes precedence over `config`. */
function writtenOn(properties: Properties): LoadedAt {
  const [field, query] = ['loaded_at_field', 'loaded_at_query'].map((key) =>
    [properties.get(key), inConfig(properties, key)].find(hasValue),
  );
  if (field && query) throw query.fault('cannot stand beside loaded_at_field', 'Remove one of them.');
  return { field, query };
}

function inProject(values: (key: string) => DbtValue[]): LoadedAt | undefined {
  const [field, query] = ['loaded_at_field', 'loaded_at_query'].map((key) => values(key).at(-1));
  if (query && hasValue(query)) return { query };
  return field && { field };
}

/** Tests for a value without rendering it, since rendering a query needs `this`. */
const hasValue = ({ written }: DbtValue) => written !== undefined && written !== null;
