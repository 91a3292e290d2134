import type { Settings } from '../../config/settings.js';
import type { Environment } from '../../config/variables.js';
import { Tables } from '../../connections/tables.js';
import type { Diagnostic } from '../../core/diagnostic.js';
import type { Engine } from '../../dialects/engine.js';
import { renderPath } from '../../dialects/render/queries.js';
import type { Suite } from '../../measure/suite.js';
import { writtenPath } from './relation.js';
import { reportWithoutSecrets } from './secrets.js';
import type { SourceResult, SourceTable } from './source.js';
import { taskOf } from './tasks.js';

/** The settings with this database as their only one. */
export function onlyOn<Given extends Settings>(settings: Given, url: string): Given {
  return {
    ...settings,
    connections: new Map([[settings.current, { target: () => url }]]),
    tables: new Map(),
  };
}

/** `warnings` are those of reading the project. */
export function sourcesSuite(
  sources: readonly SourceTable[],
  env: Environment,
  warnings: readonly Diagnostic[] = [],
): Suite<SourceResult> {
  return {
    async load(run, { diagnostics }) {
      diagnostics.push(...warnings);
      return {
        tables: new Tables(run),
        tasks: sources.map((source) => taskOf(source, run.workspace.current, env)),
      };
    },
    finish: ({ report, results }) => ({ report: reportWithoutSecrets(report, env), results }),
  };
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
