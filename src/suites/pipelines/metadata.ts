import type { PlacedTable } from '../../binder/metric-input.js';
import type { PipelinesSettings } from '../../config/pipelines.js';
import type { Run } from '../../connections/run.js';
import { fault } from '../../core/diagnostic.js';
import { SECONDS_IN } from '../../core/duration.js';
import { type Exact, exact } from '../../core/exact.js';
import type { Micros } from '../../core/time.js';
import { rendererFor } from '../../dialects/render/queries.js';
import { instantOf } from '../../metrics/latest.js';
import { NUMBERS, TIMES } from '../../metrics/metric.js';
import { NULL, select } from '../../sql/build.js';
import { toCell } from '../../sql/cells.js';
import type { Expr } from '../../sql/tree.js';
import { columnNamed } from './names.js';

export const METADATA_TABLE = 'pipeline_metadata';

const COLUMNS = {
  pipeline_name: undefined,
  last_run_timestamp: TIMES,
  last_successful_timestamp: TIMES,
  rows_processed_last_run: NUMBERS,
  status_last_run: undefined,
  sla_minutes: NUMBERS,
  owner_team: undefined,
};

export const METADATA_COLUMNS = Object.keys(COLUMNS);

/** What the orchestrator says of one pipeline. */
export interface RunRecord {
  readonly name: string;
  readonly lastRun: Micros | null;
  readonly lastSuccess: Micros | null;
  readonly rowsProcessed: number | null;
  readonly status: string | null;
  /** In seconds. */
  readonly sla: Exact | null;
  readonly owner: string | null;
  /** When the table was read. */
  readonly now: Micros;
}

/** The whole table, in one query. */
export async function readMetadata(
  run: Run,
  table: PlacedTable,
  renamed: PipelinesSettings['columns'],
): Promise<{ records: RunRecord[]; sql: string }> {
  const columns = Object.entries(COLUMNS).map(([usual, accepts]) => {
    const own = renamed.get(usual);
    const remedy = `In dmf.yml, name the column that holds it: pipelines: { columns: { ${usual}: its_name } }.`;
    return own === null ? NULL : columnNamed(table, own?.text ?? usual, accepts, remedy);
  });
  const server = await run.server(run.workspace.named(table.place.connection));
  const query = select(columns, { from: { kind: 'table', path: table.path } });
  const { rows, now } = await server.select(query);

  const records = rows.map((row): RunRecord => {
    const read = <Value>(name: keyof typeof COLUMNS, decode: (text: string, column: Expr) => Value) => {
      const index = METADATA_COLUMNS.indexOf(name);
      const [text = null, column = NULL] = [row[index], columns[index]];
      return text === null ? null : decode(text, column);
    };
    const text = (name: keyof typeof COLUMNS) => read(name, (cell, { type }) => String(toCell(cell, type)));
    // Some write -infinity for "never". Neither infinity shows that a run took place.
    const instant = (name: keyof typeof COLUMNS) =>
      read(name, (cell, column) =>
        exact(cell).isFinite() ? instantOf(exact(cell), { column, zone: table.place.zone }) : null,
      );
    return {
      name: text('pipeline_name') ?? '(no name)',
      lastRun: instant('last_run_timestamp'),
      lastSuccess: instant('last_successful_timestamp'),
      rowsProcessed: read('rows_processed_last_run', Number),
      status: text('status_last_run'),
      sla: read('sla_minutes', (cell) => exact(cell).times(SECONDS_IN.minute)),
      owner: text('owner_team')?.trim() || null,
      now,
    };
  });
  refuseRepeats(records, table);
  return { records, sql: `${rendererFor(server.connection.dialect, now).query(query)};` };
}

function refuseRepeats(records: readonly RunRecord[], table: PlacedTable): void {
  const seen = new Set<string>();
  for (const { name } of records) {
    if (seen.has(name)) {
      throw fault('query', `${table.label} has several rows for the pipeline ${name}`, {
        hint: "Read a view that keeps only each pipeline's latest row.",
      });
    }
    seen.add(name);
  }
}
