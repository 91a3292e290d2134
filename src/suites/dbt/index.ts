import type { Settings } from '../../config/settings.js';
import type { Environment } from '../../config/variables.js';
import { Run } from '../../connections/run.js';
import { Tables } from '../../connections/tables.js';
import type { Diagnostic } from '../../core/diagnostic.js';
import { createReport, type Report, type Trace } from '../../core/report.js';
import type { Engine } from '../../dialects/engine.js';
import { renderPath } from '../../dialects/render/queries.js';
import { measureTasks } from '../../measure/index.js';
import type { RunOptions, Workspace } from '../sql/index.js';
import type { SourceResult } from './artifact.js';
import { writtenPath } from './relation.js';
import { hideSecrets, reportWithoutSecrets, traceWithoutSecrets } from './secrets.js';
import type { SourceTable } from './source.js';
import { taskOf } from './tasks.js';

export interface Freshness {
  readonly report: Report;
  readonly results: readonly SourceResult[];
  /** Engine, host and database. */
  readonly database: string;
  readonly traces: ReadonlyMap<string, Trace>;
}

/** The settings with this database as their only one. */
export function onlyOn<Given extends Settings>(settings: Given, url: string): Given {
  return {
    ...settings,
    connections: new Map([[settings.current, { target: () => url }]]),
    tables: new Map(),
  };
}

export function checkSources(
  workspace: Workspace,
  sources: readonly SourceTable[],
  warnings: readonly Diagnostic[],
  env: Environment,
  options: RunOptions,
): Promise<Freshness> {
  return Run.during(workspace, options.signal, async (run) => {
    const tasks = sources.map((source) => taskOf(source, workspace.current));
    const traces = new Map<string, Trace>();
    const { checks, diagnostics } = await measureTasks(new Tables(run), tasks, { ...options, traces });
    const { measuredAt, connections } = run;
    const report = reportWithoutSecrets(
      createReport({ measuredAt, connections, checks, diagnostics: [...warnings, ...diagnostics] }),
      env,
    );
    return {
      report,
      database: hideSecrets(workspace.current.target.description, env),
      traces: new Map([...traces].map(([id, trace]) => [id, traceWithoutSecrets(trace, env)])),
      results: report.checks.flatMap((check, index) =>
        sources[index] ? { source: sources[index], check } : [],
      ),
    };
  });
}

/** What a source asks of its engine, before the column's type is known. Undefined when it reads metadata. */
export function sqlOf(source: SourceTable, engine: Engine): string | undefined {
  const relation = renderPath(writtenPath(source, engine), engine.dialect);
  const {
    loadedAtField: field,
    criteria: { filter },
  } = source;
  if (!field) return source.loadedAtQuery?.(relation);
  return `SELECT MAX(${field}) FROM ${relation}${filter ? ` WHERE ${filter}` : ''}`;
}
