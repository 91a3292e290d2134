import { findDatabase, schemasFor } from '../../connections/locate.js';
import type { Run } from '../../connections/run.js';
import type { Member } from '../../core/report.js';
import type { History } from '../../measure/history.js';
import { missingMembers } from '../../measure/missing.js';
import { idOf } from '../../measure/results.js';
import type { Identifier, ObjectName } from '../../parser/index.js';
import { type Check, EVERY_TABLE } from '../../script/check.js';
import { qualify } from '../../script/site.js';
import { identityOf } from './tasks.js';

async function tablesOf(run: Run, name: ObjectName, { site }: Check): Promise<string[]> {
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

/** An association on a schema, for each table that the schema holds or has just lost. With none it stays, as an error. */
export async function onEachTable(run: Run, check: Check, history?: History): Promise<Check[]> {
  const { target } = check;
  const { name } = target;
  const tables = name.kind === 'name' && (await tablesOf(run, name, check).catch(() => undefined));
  if (!tables) return [check];

  const onTable = (table: string, missing?: Member): Check => {
    const quoted = !/^[a-z_][a-z0-9_$]*$/.test(table);
    const part: Identifier = { kind: 'identifier', name: table, quoted, span: name.span };
    const parts = name.parts.map((old) => (old.name === EVERY_TABLE ? part : old));
    return {
      ...check,
      origin: check,
      missing,
      target: { ...target, type: 'TABLE', name: { ...name, parts } },
    };
  };
  const family = idOf(identityOf(run.workspace, check));
  const missing = await missingMembers(
    history,
    family,
    () => undefined,
    tables.map((table) => [table]),
    run.measuredAt,
  );
  return [
    ...(tables.length > 0 ? tables.map((table) => onTable(table)) : [check]),
    ...missing.map((member) => onTable(String(member.key[0]), member)),
  ];
}
