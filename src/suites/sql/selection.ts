import { dataFileOf, findDatabase } from '../../connections/locate.js';
import type { Run } from '../../connections/run.js';
import { Tables } from '../../connections/tables.js';
import { type Diagnostic, diagnostic, notice } from '../../core/diagnostic.js';
import { glob } from '../../core/glob.js';
import { didYouMean } from '../../core/suggest.js';
import type { Check } from '../../script/check.js';
import { qualify, tableLabel } from '../../script/site.js';

const endings = (parts: readonly string[], separator = '.') =>
  parts.map((_, index) => parts.slice(index).join(separator));

/** Its metric, and its table with and without what qualifies it, in its name or by USE. */
function namesOf({ metric, target: { name }, site }: Check): string[] {
  const metrics = [metric.name, `SNOWFLAKE.CORE.${metric.name}`];
  if (name.kind === 'file') return [...metrics, ...endings(name.path.split('/'), '/')];
  const { connection, database, schema, table } = qualify(name, site);
  const parts = (schema ? [connection, database, schema, table] : [table]).flatMap(
    (part) => part?.name ?? [],
  );
  return [...metrics, ...endings(tableLabel(name).split('.')), ...endings(parts)];
}

/** Whether a pattern could match once the server has said which schema and database the check's table is in. */
function mayMatch(pattern: string, { target: { name } }: Check): boolean {
  const parts = pattern.split('.');
  const table = name.kind === 'name' && parts.length > name.parts.length && name.parts.at(-1);
  return Boolean(table && glob(parts.at(-1) ?? '')(table.name));
}

/** The names of a check's table on its server. Undefined when the server cannot say, so that the check is kept. */
async function fullNamesOf(run: Run, { target: { name }, site }: Check): Promise<string[] | undefined> {
  if (name.kind === 'file' || dataFileOf(run.workspace, name, site)) return [];
  const qualified = qualify(name, site);
  const database = await findDatabase(run, qualified);
  if (!database) return undefined;
  const { searchPath, connection } = database.server;
  const found = await new Tables(run).find(name, site);
  const schema = found?.path.at(-2) ?? qualified.schema?.name ?? searchPath[0] ?? '';
  const schemas = schema === connection.engine.catalogue.publicSchema ? [schema, 'public'] : [schema];
  return schemas.flatMap((each) =>
    endings([connection.name, database.name, each, qualified.table.name].filter(Boolean)),
  );
}

/**
 * The checks to measure. A pattern that matches none is an error, or a typing slip would look like health.
 * Without `run`, no server is asked, and a check that a pattern may yet match is kept.
 */
export async function selectChecks(
  all: readonly Check[],
  patterns: readonly string[] = [],
  run?: Run,
): Promise<{ checks: Check[]; diagnostics: Diagnostic[] }> {
  const matching = async (pattern: string) => {
    const matches = glob(pattern);
    const isMatch = async (check: Check) => {
      if (namesOf(check).some(matches)) return true;
      if (!mayMatch(pattern, check)) return false;
      const names = await (run && fullNamesOf(run, check).catch(() => undefined));
      return names?.some(matches) ?? true;
    };
    const found = await Promise.all(all.map(isMatch));
    return { pattern, checks: all.filter((_, index) => found[index]) };
  };
  const matched = await Promise.all(patterns.map(matching));
  const wanted = new Set(matched.flatMap(({ checks }) => checks));
  const chosen = all.filter((check) => patterns.length === 0 || wanted.has(check));

  const unmatched = matched
    .filter(({ checks }) => checks.every(({ isSuspended }) => isSuspended))
    .map(({ pattern }) =>
      diagnostic('nothing-to-run', `--select ${pattern} matches no table or metric of an active check`, {
        hint: didYouMean(pattern, all.flatMap(namesOf)),
      }),
    );
  const suspended = chosen
    .filter(({ isSuspended }) => isSuspended)
    .map(({ site, association }) =>
      notice('This check is suspended', { file: site.file, span: association.span }),
    );
  return {
    checks: chosen.filter(({ isSuspended }) => !isSuspended),
    diagnostics: [...unmatched, ...suspended],
  };
}
