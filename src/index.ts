import { runSuite } from './app/index.js';
import { loadSettings } from './config/load.js';
import { diagnostic } from './core/diagnostic.js';
import { createReport, type Report } from './core/report.js';
import { Session, Workspace } from './suites/sql/index.js';

export type { Diagnostic } from './core/diagnostic.js';
export type { CheckResult, Report } from './core/report.js';

export interface RunnerOptions {
  /** A URL, a `.duckdb` path, `:memory:` (the default), or the name of a connection in `config`. */
  readonly db?: string;
  /** Paths of data files, by table name. */
  readonly tables?: Readonly<Record<string, string>>;
  /** Evaluate as of this time, in place of the database's clock. */
  readonly now?: string | Date;
  /** The zone of timestamps that carry none. UTC by default. */
  readonly timezone?: string;
  /** Seconds allowed for one query. */
  readonly timeout?: number;
  readonly allowWrites?: boolean;
  /** The path of a `dmf.yml`. Only its `${NAME}` entries read the environment. */
  readonly config?: string;
  /** The path of a history store. None is written unless it is named here. */
  readonly store?: string | false;
}

export interface Runner {
  /** Starts with no associations, and may overlap another run. Failures are in the report, not thrown. */
  run(text: string, options?: { readonly file?: string; readonly signal?: AbortSignal }): Promise<Report>;
  /** Waits for the runs under way, then disconnects. */
  close(): Promise<void>;
}

/** Rejects when an option or the config is wrong. Connects to nothing until a run needs it. */
export async function createRunner({ tables = {}, now, ...options }: RunnerOptions = {}): Promise<Runner> {
  const settings = await loadSettings(
    {
      ...options,
      ignoresVariables: true,
      tables: Object.entries(tables),
      now: now instanceof Date ? (now.toJSON() ?? String(now)) : now,
    },
    process.env,
  );
  const workspace = new Workspace(settings);
  const running = new Set<Promise<Report>>();
  let isClosed = false;
  return {
    async run(text, { file, signal } = {}) {
      if (isClosed) return createReport({ diagnostics: [diagnostic('usage', 'The runner is closed')] });
      const suite = new Session(workspace).suite([{ text, file }]);
      const storage =
        typeof options.store === 'string' ? { path: options.store, retain: settings.retain } : undefined;
      const report = runSuite(workspace, suite, { signal }, storage).then((measured) => measured.report);
      running.add(report);
      return report.finally(() => running.delete(report));
    },
    async close() {
      isClosed = true;
      await Promise.allSettled(running);
      await workspace.close();
    },
  };
}
