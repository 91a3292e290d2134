import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { option } from '../../config/load.js';
import { PORT, TEXT } from '../../config/values.js';
import { diagnosticsOf } from '../../core/diagnostic.js';
import { EXIT } from '../../core/report.js';
import { printable } from '../../report/printable.js';
import { routesOf } from '../../serve/http/routes.js';
import { type Door, listen, type Site } from '../../serve/http/server.js';
import { Monitor, type MonitorOptions } from '../../serve/monitor.js';
import { followEdits, summaryOf } from '../../serve/reload.js';
import { Store } from '../../store/sqlite/index.js';
import { complain } from '../deliver.js';
import { DEFAULT_STORE } from '../flags.js';
import { untilStopped } from '../interrupt.js';
import type { PipelineFlags } from '../pipeline-flags.js';
import { ServedFiles } from '../serve/files.js';
import { print, printError } from '../streams.js';

interface ServeFlags extends PipelineFlags {
  readonly port?: string;
  readonly host?: string;
  readonly token?: string;
  readonly allowHost?: readonly string[];
  readonly demo?: boolean;
}

const log = (line: string) => void printError(`${new Date().toISOString()} ${printable(line)}\n`);

function doorOf({ host, port, token, allowHost = [] }: ServeFlags): Door {
  return {
    host: option('--host', host, TEXT) ?? '127.0.0.1',
    port: option('--port', port, PORT) ?? 8642,
    token: option('--token', token, TEXT) ?? option('DMF_TOKEN', process.env.DMF_TOKEN, TEXT),
    allowedHosts: allowHost,
  };
}

export const action = (paths: readonly string[], flags: ServeFlags): Promise<number> =>
  untilStopped(async (signal) => {
    const door = doorOf(flags);
    const path = option('--store', flags.store === false ? undefined : flags.store, TEXT) ?? DEFAULT_STORE;
    const site = await listen(door);
    // Made-up history must never reach a real store.
    const scratch =
      flags.demo || flags.store === false ? mkdtempSync(join(tmpdir(), 'dmf-serve-')) : undefined;
    const store = new Store(scratch ? join(scratch, 'history.db') : path);
    // Two servers that run at once differ in their address, and one whose files or flags change keeps it.
    const watcher = `${door.host}:${door.port}`;
    try {
      return await serve(site, { store, watcher, log, isDemo: flags.demo }, paths, flags, signal);
    } finally {
      await site.close();
      store.close();
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    }
  });

async function serve(
  site: Site,
  options: MonitorOptions,
  paths: readonly string[],
  flags: ServeFlags,
  signal: AbortSignal,
): Promise<number> {
  const { store } = options;
  const files = flags.demo
    ? (await import('../../serve/demo/index.js')).demoFiles(store, signal)
    : new ServedFiles(paths, flags, store, signal);
  const loaded = await files.fingerprint();
  const plan = await files.plan().catch((error) => diagnosticsOf(error));
  if (signal.aborted) return EXIT.met;
  if (Array.isArray(plan)) return complain(plan, { sources: files.sources, verbose: flags.verbose });

  // A store that cannot be written is better found now than when the first alert is due.
  store.within('write', () => {});
  log(`Watching ${summaryOf(plan)}`);
  const monitor = new Monitor(plan, options);
  site.open(routesOf(monitor, store));
  await print(`The dashboard is at ${site.url}\n`);
  await followEdits(monitor, files, loaded, log, signal);
  await monitor.stop();
  log('Stopped.');
  return EXIT.met;
}
