import { alertsOf } from './alerts.js';
import { dbtOf } from './dbt.js';
import type { Entry } from './entry.js';
import { pipelinesOf } from './pipelines.js';
import { routesOf } from './routes.js';
import { pathIn } from './values.js';

/** The parts of dmf.yml that only some commands use. Each is read when asked for, so only they need its variables. */
export function sectionsOf(folder = '.', root?: Entry) {
  return {
    checks: () => (root?.get('checks')?.children ?? []).map(([, entry]) => entry.as(pathIn(folder))),
    pipelines: () => pipelinesOf(root?.get('pipelines')),
    dbt: () => dbtOf(root?.get('dbt'), folder),
    alerts: () => alertsOf(root?.get('alerts')),
    routes: () => routesOf(root?.get('alerts')?.get('routes')),
  };
}

export type Sections = ReturnType<typeof sectionsOf>;
