import type { AlertSettings } from '../config/alerts.js';
import type { Diagnostic } from '../core/diagnostic.js';
import type { Observation } from '../store/observation.js';
import type { Store } from '../store/sqlite/index.js';
import { parentsOf } from './incident.js';
import { Alerter, type DeliveryStatus } from './index.js';
import { readIncidents } from './ledger.js';

/** A command that runs again and again, as from cron. Its id starts with `command:`, and is the last parent of its results. */
export type Command = Pick<Observation, 'series' | 'kind' | 'name'>;

const PATIENCE_S = 15;

/** Longer than any monthly schedule. */
const FORSAKEN_MS = 35 * 86_400_000;

/** Alerts on one run of a command. If it has no results, `fault` is why. */
export async function alertOnce(
  store: Store,
  settings: AlertSettings,
  command: Command,
  run: { at: number; results: readonly Observation[]; fault?: Diagnostic },
): Promise<DeliveryStatus> {
  const results = run.fault ? failureOf(command, run.fault, store.latest()) : run.results;
  const alerter = new Alerter(store, settings, () => {});
  alerter.observe(run.at, results, goneGroups(command, results));
  alerter.retire(forsaken(store));
  return alerter.flush(PATIENCE_S);
}

/** A command that fails as a whole is as urgent as the most urgent thing that it used to measure. */
function failureOf(
  command: Command,
  { message, unreachable }: Diagnostic,
  known: readonly Observation[],
): Observation[] {
  const error = { status: 'error', message, value: null, exactValue: null, ratio: null } as const;
  const unmeasured = known
    .filter((result) => parentsOf(result).includes(command.series))
    .map(({ series, kind, name, database, unit, details, background }) => ({
      ...{ series, kind, name, database, unit, details, ...error },
      background: { table: background?.table, parents: background?.parents, unreachable },
    }));
  const database = unreachable ?? unmeasured[0]?.database ?? '';
  return [
    { ...command, ...error, database, unit: null, details: {}, background: { unreachable } },
    ...unmeasured,
  ];
}

/** Absence proves nothing, since `--select` may be the reason, except of a group whose check ran well. */
function goneGroups(command: Command, results: readonly Observation[]): (absent: Observation) => boolean {
  const keyOf = (id: string | undefined, { background }: Observation) => `${id} ${background?.table}`;
  const measured = results.filter(({ status }) => status !== 'error');
  const checks = new Set(
    measured.flatMap((one) => [one.series, ...parentsOf(one)].map((id) => keyOf(id, one))),
  );
  return (absent) => {
    const [check] = parentsOf(absent);
    return check !== command.series && checks.has(keyOf(check, absent));
  };
}

/** No command says that it has stopped checking something, as a scheduler does. Only time can tell. */
function forsaken(store: Store): string[] {
  return (store.within('read', readIncidents) ?? [])
    .filter(({ seenAt }) => Date.now() - seenAt > FORSAKEN_MS)
    .flatMap(({ results }) => results)
    .filter((result) => (parentsOf(result).at(-1) ?? result.series).startsWith('command:'))
    .map(({ series }) => series);
}
