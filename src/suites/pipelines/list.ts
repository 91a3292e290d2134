import type { PipelineSettings, PipelinesSettings } from '../../config/pipelines.js';
import { homeOf, searchPathOf } from '../../connections/locate.js';
import type { Tables } from '../../connections/tables.js';
import { type Diagnostic, DmfError, diagnostic, fault, notice } from '../../core/diagnostic.js';
import { glob } from '../../core/glob.js';
import type { Cell } from '../../core/report.js';
import { didYouMean } from '../../core/suggest.js';
import { ANY_PIPELINES } from '../../measure/history.js';
import { missingMembers } from '../../measure/missing.js';
import { idOf } from '../../measure/results.js';
import { tableKey } from '../../script/site.js';
import type { RunOptions, Workspace } from '../sql/index.js';
import { METADATA_COLUMNS, METADATA_TABLE, readMetadata } from './metadata.js';
import { missingTable, siteOf, tableNamed } from './names.js';
import type { Listed } from './tasks.js';

const EXPECTED = `A row for each pipeline is expected, with ${METADATA_COLUMNS.join(', ')}. Name another table with --metadata-table or pipelines.table, and map its columns under pipelines.columns in dmf.yml.`;

/** The chosen pipelines: those of the metadata table, those of dmf.yml, and those that have just lost their row. */
export async function listPipelines(tables: Tables, settings: PipelinesSettings, options: RunOptions) {
  const { workspace } = tables.run;
  const named = settings.table ?? { text: METADATA_TABLE };
  const [name, site] = [tableNamed(named), siteOf(named)];
  const table = await tables.find(name, site);
  const entries = [...settings.data.values()];
  const needsNoMetadata =
    !settings.table && entries.length > 0 && entries.every(({ sla, table }) => sla && table);
  if (!table && !needsNoMetadata) throw await missingTable(tables, named, EXPECTED);
  const read = table && (await readMetadata(tables.run, table, settings.columns));
  const records = new Map(read?.records.map((record) => [record.name, record]));

  const metadata = homeOf(workspace, name, site);
  const source = [
    'pipeline',
    metadata.target.description,
    tableKey(name, site),
    ...searchPathOf(metadata, name, site),
  ];
  const family = idOf({ connection: metadata, key: JSON.stringify(source) });
  const present = [...records.keys()].map((pipeline) => [pipeline]);
  const identityOf = (pipeline: string) => {
    // Two databases never share a series, whichever of the two tables they hold.
    const { connection = metadata, searchPath = [] } = dataHome(workspace, settings.data.get(pipeline)) ?? {};
    return { connection, key: JSON.stringify([...source, pipeline, ...searchPath]) };
  };
  const idOfKey = ([pipeline]: readonly Cell[]) => idOf(identityOf(String(pipeline)));
  const lostFrom = (list: string) =>
    missingMembers(options.history, list, idOfKey, present, tables.run.measuredAt);
  // One that needs no row may never have had one.
  const older = (await lostFrom(ANY_PIPELINES)).filter(({ key }) => !settings.data.has(String(key[0])));
  const missing = new Map(
    [...older, ...(await lostFrom(family))].map((member) => [String(member.key[0]), member]),
  );

  const names = chosen(
    [...new Set([...records.keys(), ...settings.data.keys(), ...missing.keys()])],
    options.select ?? [],
    named.text,
  );
  const listed = names.map(
    (pipeline): Listed => ({
      ...identityOf(pipeline),
      name: pipeline,
      settings: settings.data.get(pipeline),
      record: records.get(pipeline),
      family,
      restrictedTables: table?.restrictedTables,
      missing: missing.get(pipeline),
      sql: read?.sql,
    }),
  );
  const unclaimed = [...records.keys()].filter((pipeline) => !settings.data.has(pipeline));
  const diagnostics = table
    ? listed.flatMap((each) => strayEntry(each, unclaimed))
    : [notice(`There is no table ${METADATA_TABLE}, so there are no wall-clock lags`)];
  return { listed, diagnostics };
}

/** Undefined for a data file, and for a faulty name, which is told when the table is measured. */
function dataHome(workspace: Workspace, settings?: PipelineSettings) {
  if (!settings?.table) return undefined;
  try {
    const [name, site] = [tableNamed(settings.table), siteOf(settings.table)];
    const connection = homeOf(workspace, name, site);
    return connection === workspace.embedded
      ? undefined
      : { connection, searchPath: searchPathOf(connection, name, site) };
  } catch (error) {
    if (error instanceof DmfError) return undefined;
    throw error;
  }
}

function chosen(names: readonly string[], patterns: readonly string[], table: string): readonly string[] {
  if (names.length === 0) throw fault('nothing-to-run', `There are no pipelines: ${table} has no rows`);
  const unmatched = patterns.find((pattern) => !names.some(glob(pattern)));
  if (unmatched !== undefined)
    throw fault('nothing-to-run', `--select ${unmatched} matches no pipeline`, {
      hint: didYouMean(unmatched, names),
    });
  const tests = patterns.map(glob);
  return names.filter((name) => tests.length === 0 || tests.some((matches) => matches(name)));
}

/** A misspelt entry would leave the real pipeline graded on its wall clock alone. */
function strayEntry({ name, settings, record, missing }: Listed, unclaimed: readonly string[]): Diagnostic[] {
  if (record || missing || !settings) return [];
  const hint = didYouMean(name, unclaimed);
  if (settings.sla && !hint) return [];
  return [
    {
      ...diagnostic('config', `The pipeline ${name} has no row in the metadata table`, {
        ...settings.place,
        hint,
      }),
      severity: 'warning',
    },
  ];
}
