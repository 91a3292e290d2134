import { existsSync } from 'node:fs';
import type { LoadedSettings } from '../config/load.js';
import { type Diagnostic, diagnosticsOf } from '../core/diagnostic.js';
import type { Report, Trace } from '../core/report.js';
import { checkObservations, withoutPasswords } from '../report/observations.js';
import type { Observation } from '../store/observation.js';
import { Past } from '../store/past.js';
import { storeFault } from '../store/sqlite/faults.js';
import type { Store } from '../store/sqlite/index.js';
import type { Extent, StoredSeries } from '../store/sqlite/read.js';
import type { RunOptions } from '../suites/sql/index.js';
import type { Alarm } from './alarm.js';
import { DEFAULT_STORE, type Flags } from './flags.js';
import { interruptedExitCode } from './interrupt.js';

type StoreFlags = Pick<Flags, 'store'>;
type StoreSettings = Pick<LoadedSettings, 'now' | 'retain'> & { readonly alarm?: Alarm };

/** A run as of another time is no history, unless a store was named. */
const pathFor = ({ store }: StoreFlags, { now }: StoreSettings) =>
  store ?? (now === undefined && DEFAULT_STORE);

/** Keeps a run's results and alerts on them, as the flags ask. Gives what to tell the user. A cancelled run is not kept. */
export async function remember(
  flags: StoreFlags,
  settings: StoreSettings,
  { measuredAt, diagnostics }: Pick<Report, 'measuredAt' | 'diagnostics'>,
  observations: readonly Observation[],
  past?: Past,
): Promise<Diagnostic[]> {
  if (interruptedExitCode() !== undefined) return [];
  const { alarm } = settings;
  const safe = observations.map(withoutPasswords).map((each) => alarm?.adopt(each) ?? each);
  const unstored = await record(flags, settings, measuredAt, safe, past?.forgotten);
  return [...unstored, ...((await alarm?.sound(measuredAt, safe, diagnostics)) ?? [])];
}

async function record(
  flags: StoreFlags,
  settings: StoreSettings,
  measuredAt: string,
  observations: readonly Observation[],
  forgotten: ReadonlySet<string> = new Set(),
): Promise<Diagnostic[]> {
  const path = pathFor(flags, settings);
  if (path === false || observations.length === 0) return [];
  try {
    await withStore('write', path, (store) =>
      store.record(new Date(measuredAt), observations, settings.retain),
    );
    if (forgotten.size > 0) {
      const { forget } = await import('../alerts/forget.js');
      const isForgotten = ({ id, isOfAnotherFolder }: StoredSeries) =>
        forgotten.has(id) && !isOfAnotherFolder;
      await withStore('write', path, (store) => forget(store, store.series().filter(isForgotten)));
    }
    return [];
  } catch (error) {
    // Nobody asked for the default store, so not even --warn-error fails on it.
    return diagnosticsOf(error).map((found) => ({
      ...found,
      severity: flags.store === undefined ? 'notice' : 'error',
      message: `${found.message} This run was not stored.`,
    }));
  }
}

/** Undefined when no history is kept. */
export function pastFor(flags: StoreFlags, settings: StoreSettings): Past | undefined {
  const path = pathFor(flags, settings);
  return path === false ? undefined : new Past((read) => withStore('read', path, read));
}

/** Gives a run the stored runs before it, keeps its checks, and gives its report with what there is to tell. */
export async function withHistory(
  flags: StoreFlags,
  settings: StoreSettings,
  run: (options: Pick<RunOptions, 'history' | 'traces'>) => Promise<Report>,
  signal?: AbortSignal,
): Promise<Report> {
  const history = pastFor(flags, settings);
  if (!history) return run({});
  loadWhileWaiting();
  const traces = new Map<string, Trace>();
  const report = await run({ history, traces });
  const observations = signal?.aborted ? [] : checkObservations(report, traces, history.notes);
  const told = await remember(flags, settings, report, observations, history);
  return { ...report, diagnostics: [...report.diagnostics, ...told] };
}

/** Stored values by series, in brief. A store that cannot be read gives none: `remember` tells of it. */
export async function recall(
  { store: path = DEFAULT_STORE }: StoreFlags,
  series: readonly string[],
  since: Date,
  until: Date,
): Promise<Map<string, Extent | undefined>> {
  if (path === false || series.length === 0 || !existsSync(path)) return new Map();
  return withStore('read', path, (store) => store.extents(series, since, until)).catch(() => new Map());
}

/** SQLite takes about as long to load as a server does to let us in. `withStore` tells of a failure. */
const loadWhileWaiting = () => setImmediate(() => import('../store/sqlite/index.js').catch(() => {}));

/** Only a command that uses the store pays for loading SQLite. */
export async function withStore<Result>(
  action: 'read' | 'write',
  path: string,
  work: (store: Store) => Result,
): Promise<Result> {
  const { Store } = await import('../store/sqlite/index.js').catch((error) => {
    throw storeFault(action, path, error);
  });
  const store = new Store(path);
  try {
    return work(store);
  } finally {
    store.close();
  }
}
