import { fault } from '../../core/diagnostic.js';
import type { Catalogue } from '../engine.js';
import { IRREGULAR, nativeTypeReader, SINGLE } from '../native-types.js';
import { list, quote } from '../standard.js';

export const readTrinoType = nativeTypeReader([
  [/^boolean$/, 'boolean'],
  [/^(tinyint|smallint|integer|bigint)$/, 'integer'],
  [/^decimal\b/, 'decimal'],
  [/^double$/, 'float'],
  [/^real$/, 'float', SINGLE],
  [/^varchar\b/, 'text'],
  [/^(char\b|uuid$)/, 'text', IRREGULAR],
  [/^date$/, 'date'],
  [/^timestamp.* with time zone$/, 'zoned'],
  [/^timestamp\b/, 'naive'],
]);

/** Once more than 100 tables match, Trino reads the columns of whole schemas instead. */
const NAMES_PER_LOOKUP = 25;

function informationSchema(catalog: string): string {
  if (catalog) return `${quote(catalog)}.information_schema`;
  throw fault('name', 'The Trino URL names no catalog', {
    hint: 'Write catalog.schema.table, or end the URL with /catalog/schema.',
  });
}

/** Trino keeps every name in lower case, so the bare column can be tested, and the test reaches the connector. */
function columns(catalog: string, names: readonly string[]): string {
  const lookups = Array.from({ length: Math.ceil(names.length / NAMES_PER_LOOKUP) }, (_, index) => {
    const some = names.slice(index * NAMES_PER_LOOKUP, (index + 1) * NAMES_PER_LOOKUP);
    return `SELECT table_schema, table_name, column_name, data_type, ordinal_position
      FROM ${informationSchema(catalog)}.columns WHERE table_name IN (${list(some.map((name) => name.toLowerCase()))})`;
  });
  return `${lookups.join(' UNION ALL ')} ORDER BY ordinal_position`;
}

export const catalogue: Catalogue = {
  session: 'SELECT CAST(to_unixtime(CURRENT_TIMESTAMP(6)) * 1e6 AS BIGINT), CURRENT_CATALOG, CURRENT_SCHEMA',
  databases: 'SHOW CATALOGS',
  schemas: (catalog) => `SELECT schema_name FROM ${informationSchema(catalog)}.schemata`,
  tables: (catalog) => `SELECT table_schema, table_name FROM ${informationSchema(catalog)}.tables
    WHERE table_schema <> 'information_schema'`,
  columns,
  typeOf: ([native]) => readTrinoType(native ?? ''),
  fold: (name) => name.toLowerCase(),
};
