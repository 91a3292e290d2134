import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { option } from '../../config/load.js';
import { PORT, TEXT } from '../../config/values.js';
import { DmfError, diagnosticsOf } from '../../core/diagnostic.js';
import { EXIT } from '../../core/report.js';
import { printable } from '../../report/printable.js';
import { routesOf } from '../../serve/http/routes.js';
import { type HttpServer, type ListenOptions, listen } from '../../serve/http/server.js';
import { Monitor, type MonitorOptions, STORE_WAIT_MS } from '../../serve/monitor.js';
import { followEdits, summaryOf } from '../../serve/reload.js';
import { storeAt } from '../../store/open.js';
import { printDiagnostics } from '../deliver.js';
import { DEFAULT_STORE } from '../flags.js';
import { untilStopped } from '../interrupt.js';
import type { PipelineFlags } from '../pipeline-flags.js';
import { ServedFiles } from '../serve/files.js';
import { scopeOf } from '../storage.js';
import { print, printError } from '../streams.js';

interface ServeFlags extends PipelineFlags {
  readonly port?: string;
  readonly host?: string;
  readonly token?: string;
  readonly allowHost?: readonly string[];
  readonly demo?: boolean;
}

const log = (line: string) => void printError(`${new Date().toISOString()} ${printable(line)}\n`);

function listenOptionsOf({ host, port, token, allowHost = [] }: ServeFlags): ListenOptions {
  return {
    host: option('--host', host, TEXT) ?? '127.0.0.1',
    port: option('--port', port, PORT) ?? 8642,
    token: option('--token', token, TEXT) ?? option('DMF_TOKEN', process.env.DMF_TOKEN, TEXT),
    allowedHosts: allowHost,
  };
}

export const action = (paths: readonly string[], flags: ServeFlags): Promise<number> =>
  untilStopped(async (signal) => {
    const address = listenOptionsOf(flags);
    const path = option('--store', flags.store === false ? undefined : flags.store, TEXT) ?? DEFAULT_STORE;
    const server = await listen(address);
    // Made-up history must never reach a real store.
    const scratch =
      flags.demo || flags.store === false ? mkdtempSync(join(tmpdir(), 'dmf-serve-')) : undefined;
    const store = storeAt(scratch ? join(scratch, 'history.db') : path, { isLongLived: true });
    const watcher = `${address.host}:${address.port}`;
    try {
      return await serve(server, { store, watcher, log, isDemo: flags.demo }, paths, flags, signal);
    } finally {
      await server.close();
      await store.close();
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    }
  });

async function serve(
  server: HttpServer,
  options: MonitorOptions,
  paths: readonly string[],
  flags: ServeFlags,
  signal: AbortSignal,
): Promise<number> {
  const { store } = options;
  const files = flags.demo
    ? (await import('../../serve/demo/index.js')).demoFiles(store, signal)
    : new ServedFiles(paths, flags, signal);
  const loaded = await files.fingerprint();
  const plan = await files.plan().catch((error) => diagnosticsOf(error));
  if (signal.aborted) return EXIT.met;
  if (Array.isArray(plan)) return printDiagnostics(plan, { sources: files.sources, verbose: flags.verbose });

  // A store that cannot be written is better found now than when the first alert is due.
  await store
    .update(() => {}, STORE_WAIT_MS)
    .catch((error) =>
      error instanceof DmfError && error.code === 'timeout' ? undefined : Promise.reject(error),
    );
  log(`Watching ${summaryOf(plan)}`);
  // The environment may point one command line at other databases and files. The ids of the jobs name the databases.
  const watched = [plan.jobs.map(({ series }) => series), files.sources.map(({ file }) => file)];
  const monitor = new Monitor(plan, {
    ...options,
    scope: scopeOf(paths, flags, watched, flags.metadataTable),
  });
  server.open(routesOf(monitor, store));
  await print(`The dashboard is at ${server.url}\n`);
  await followEdits(monitor, files, loaded, log, signal);
  await monitor.stop();
  log('Stopped.');
  return EXIT.met;
}
