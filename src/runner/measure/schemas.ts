import { canonical } from '../../binder/names.js';
import type { Identifier } from '../../parser/index.js';
import { type Check, checkKey, EVERY_TABLE, isOnSchema } from '../script/check.js';
import { qualify } from '../script/site.js';
import { findDatabase, schemasFor } from '../servers/locate.js';
import type { Run } from '../servers/run.js';

async function tablesOf(run: Run, { target: { name }, site }: Check): Promise<string[]> {
  if (name.kind === 'file') return [];
  const qualified = qualify(name, site);
  const database = await findDatabase(run, qualified);
  if (!database) return [];
  const { contents } = database.server;
  const [schema] = schemasFor(database, qualified.schema, await contents.schemas(database.name));
  return (await contents.tables(database.name))
    .filter((table) => table.schema === schema)
    .map((table) => table.name)
    .sort();
}

/** One that finds no table stays as it is, and is then an error. */
async function onEachTable(run: Run, check: Check): Promise<Check[]> {
  const { target } = check;
  const { name } = target;
  const tables = await tablesOf(run, check).catch(() => []);
  if (tables.length === 0 || name.kind === 'file') return [check];
  return tables.map((table) => {
    const part: Identifier = {
      kind: 'identifier',
      name: table,
      quoted: !/^[a-z_][a-z0-9_$]*$/.test(table),
      span: name.span,
    };
    const parts = name.parts.map((old) => (old.name === EVERY_TABLE ? part : old));
    return { ...check, origin: check, target: { ...target, type: 'TABLE', name: { ...name, parts } } };
  });
}

/** The table's own expectation or setting wins over the schema's of the same name. */
function inheriting(own: Check, { association: inherited }: Check): Check {
  const { expectations, properties } = own.association;
  const names = expectations.map(({ name }) => canonical(name));
  const added = inherited.expectations.filter(({ name }) => !names.includes(canonical(name)));
  return {
    ...own,
    association: {
      ...own.association,
      expectations: [...expectations, ...added],
      properties: [...inherited.properties, ...properties],
    },
  };
}

/** An association on a schema becomes one for each table that it holds now, or joins the table's own. */
export async function expandSchemas(run: Run, checks: readonly Check[]): Promise<Check[]> {
  if (!checks.some(isOnSchema)) return [...checks];
  const expanded = await Promise.all(
    checks.map((check) => (isOnSchema(check) ? onEachTable(run, check) : [])),
  );
  const inherited = new Map(expanded.flat().map((check) => [checkKey(check), check]));
  const ownKeys = new Set(checks.filter((check) => !isOnSchema(check)).map(checkKey));
  return checks.flatMap((check, index) => {
    if (isOnSchema(check)) return expanded[index]?.filter((one) => !ownKeys.has(checkKey(one))) ?? [];
    const fromSchema = inherited.get(checkKey(check));
    return fromSchema ? inheriting(check, fromSchema) : check;
  });
}
