import { storedName } from '../../../binder/names.js';
import {
  connectionFor,
  type Database,
  findDatabase,
  missingDatabase,
  pathIn,
  schemasFor,
} from '../../../connections/locate.js';
import type { Run } from '../../../connections/run.js';
import type { Server } from '../../../connections/server.js';
import { fault } from '../../../core/diagnostic.js';
import type { CreateNamespace, Drop } from '../../../parser/index.js';
import { type Namespace, namespaceOf, type Site, tableLabel } from '../../../script/site.js';

export interface Schema {
  readonly database: Database;
  readonly name: string;
}

async function findSchema(database: Database, { schema }: Namespace): Promise<Schema | undefined> {
  const [name] = schemasFor(
    database,
    schema,
    schema ? await database.server.contents.schemas(database.name) : [],
  );
  return name === undefined ? undefined : { database, name };
}

async function createDatabase(run: Run, namespace: Namespace): Promise<void> {
  const server = await run.server(connectionFor(run.workspace, namespace));
  const { target } = server.connection;
  if (target.file !== undefined)
    throw fault('query', `${target.description} holds one database, and cannot be given another`);
  if (namespace.database)
    await server.apply({ kind: 'createDatabase', name: storedName(namespace.database) });
}

const createSchema = (database: Database, { schema }: Namespace) =>
  schema && database.server.apply({ kind: 'createSchema', path: pathIn(database, storedName(schema)) });

/** The in-memory database makes databases and schemas on first use. Elsewhere they must exist. */
async function makeIfMissing(
  server: Server,
  find: () => Promise<unknown>,
  make: () => Promise<unknown> | undefined,
): Promise<void> {
  if (!server.connection.target.isScratch || (await find())) return;
  await server.connection.inTurn(async () => {
    // A run that overlaps this one may have just made it.
    server.forgetContents();
    if (!(await find())) await make();
  });
}

async function useDatabase(run: Run, namespace: Namespace): Promise<Database> {
  await makeIfMissing(
    await run.server(connectionFor(run.workspace, namespace)),
    () => findDatabase(run, namespace),
    () => createDatabase(run, namespace),
  );
  const database = await findDatabase(run, namespace);
  if (database) return database;
  throw await missingDatabase(run, namespace);
}

export async function useSchema(run: Run, namespace: Namespace): Promise<Schema> {
  const database = await useDatabase(run, namespace);
  const { target } = database.server.connection;
  await makeIfMissing(
    database.server,
    () => findSchema(database, namespace),
    () => createSchema(database, namespace),
  );
  const schema = await findSchema(database, namespace);
  if (schema) return schema;
  throw fault('name', `There is no schema ${namespace.schema?.name ?? 'in use'} in ${target.description}`);
}

async function exists(
  run: Run,
  object: 'DATABASE' | 'SCHEMA',
  namespace: Namespace,
): Promise<Database | Schema | undefined> {
  const database = await findDatabase(run, namespace);
  return database && object === 'SCHEMA' ? findSchema(database, namespace) : database;
}

async function drop(
  run: Run,
  found: Database | Schema,
  namespace: Namespace,
  cascade: boolean,
): Promise<void> {
  if ('database' in found) {
    await found.database.server.apply({
      kind: 'drop',
      object: 'SCHEMA',
      path: pathIn(found.database, found.name),
      cascade,
    });
    return;
  }
  const home = await run.server(connectionFor(run.workspace, namespace));
  if (found.name === home.database)
    throw fault('query', `${found.name} is the database that this run is connected to`);
  found.server.connection.requireWritable();
  if (found.server !== home) await found.server.connection.close();
  await home.apply({ kind: 'dropDatabase', name: found.name });
  found.server.forgetContents();
}

export async function createNamespace(
  run: Run,
  { object, name, orReplace, ifNotExists }: CreateNamespace,
  site: Site,
): Promise<void> {
  const namespace = namespaceOf(object, name, site);
  const found = await exists(run, object, namespace);
  if (found && ifNotExists) return;
  if (found && !orReplace)
    throw fault('name', `${tableLabel(name)} already exists`, {
      span: name.span,
      hint: 'Add IF NOT EXISTS or OR REPLACE.',
    });
  if (found) await drop(run, found, namespace, true);
  await (object === 'DATABASE'
    ? createDatabase(run, namespace)
    : createSchema(await useDatabase(run, namespace), namespace));
}

export async function dropNamespace(
  run: Run,
  object: 'DATABASE' | 'SCHEMA',
  { name, ifExists, behaviour }: Drop,
  site: Site,
): Promise<void> {
  const namespace = namespaceOf(object, name, site);
  const found = await exists(run, object, namespace);
  if (found && object === 'DATABASE' && behaviour === 'RESTRICT')
    throw fault('query', 'DROP DATABASE ... RESTRICT is not supported');
  if (found) await drop(run, found, namespace, behaviour !== 'RESTRICT');
  else if (!ifExists)
    throw fault('name', `There is no ${object.toLowerCase()} ${tableLabel(name)}`, { span: name.span });
}
