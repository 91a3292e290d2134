import { createHash } from 'node:crypto';
import type { LoadedSettings } from '../config/load.js';
import { hidePasswords } from '../config/passwords.js';
import {
  type Diagnostic,
  diagnostic,
  diagnosticsOf,
  fault,
  isError,
  isRuntimeFault,
} from '../core/diagnostic.js';
import type { Observation } from '../store/observation.js';
import type { Flags } from './flags.js';
import { printError } from './streams.js';

/** What `--alert` adds to keeping a run. */
export interface Alarm {
  /** Marks a result as this command's, so that it is known what a failure of the whole leaves unmeasured. */
  adopt(result: Observation): Observation;
  /** Gives what to tell the user. */
  sound(
    at: string,
    results: readonly Observation[],
    diagnostics: readonly Diagnostic[],
  ): Promise<Diagnostic[]>;
}

const COMMANDS = { check: 'dmf run', source: 'dmf source freshness', pipeline: 'dmf pipelines' };

/** Refuses an `--alert` that could not work, before anything runs. `scope` tells apart runs of one command. */
export function withAlarm(
  settings: LoadedSettings,
  { alert, store: path, db, config, select }: Flags,
  kind: Observation['kind'],
  scope: readonly string[] = [],
): LoadedSettings & { readonly alarm?: Alarm } {
  if (!alert) return settings;
  if (!path)
    throw fault('usage', '--alert needs --store FILE, to remember who has been told.', {
      hint: 'Name a file that lasts from one run to the next.',
    });
  const alerts = settings.alerts();
  if (alerts.targets.length === 0)
    throw fault('config', '--alert needs someone to tell.', {
      hint: 'In dmf.yml, list a target under alerts.page, alerts.channel or alerts.digest.',
    });

  const identity = JSON.stringify([
    kind,
    scope,
    config,
    select,
    hidePasswords(db ?? process.env.DMF_DB ?? ''),
  ]);
  const series = `command:${createHash('sha256').update(identity).digest('hex').slice(0, 12)}`;
  const command = { series, kind, name: [COMMANDS[kind], ...scope].join(' ') };
  const adopt: Alarm['adopt'] = ({ background, ...result }) => ({
    ...result,
    background: { ...background, parents: [...(background?.parents ?? []), series] },
  });
  const sound: Alarm['sound'] = async (at, results, diagnostics) => {
    const failure = results.length > 0 ? undefined : diagnostics.filter(isError).find(isRuntimeFault);
    if (results.length === 0 && !failure) return [];
    const [{ Store }, { alertOnce }] = await Promise.all([
      import('../store/sqlite/index.js'),
      import('../alerts/once.js'),
    ]);
    const store = new Store(path);
    try {
      const { sent, problems, queued } = await alertOnce(store, alerts, command, {
        at: Date.parse(at),
        results,
        fault: failure,
      });
      if (sent + queued > 0)
        await printError(`Alert messages: ${sent} sent, ${queued} queued for the next run.\n`);
      return problems.map((problem) => ({ ...diagnostic('connection', problem), severity: 'warning' }));
    } catch (error) {
      return diagnosticsOf(error).map((found) => ({
        ...found,
        message: `${found.message} No alert was sent.`,
      }));
    } finally {
      store.close();
    }
  };
  return { ...settings, alarm: { adopt, sound } };
}
