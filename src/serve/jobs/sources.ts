import type { DbtSettings } from '../../config/dbt.js';
import type { Settings } from '../../config/settings.js';
import type { Environment } from '../../config/variables.js';
import { diagnosticsOf } from '../../core/diagnostic.js';
import { idOf } from '../../measure/results.js';
import { measureSuite } from '../../measure/suite.js';
import { diagnosticLine } from '../../report/diagnostics.js';
import { onlyOn, sourcesSuite } from '../../suites/dbt/index.js';
import { readProject } from '../../suites/dbt/project/index.js';
import { hideSecrets } from '../../suites/dbt/secrets.js';
import { Workspace } from '../../suites/sql/index.js';
import type { Job } from '../job.js';
import { DEFAULT_INTERVAL, every } from '../timetable.js';

/** The project is read again for each run. Throws when it cannot be read now. */
export async function sourcesJob(dbt: DbtSettings, settings: Settings, env: Environment): Promise<Job> {
  async function read() {
    const project = await readProject({ ...dbt, hasOwnDatabase: dbt.connection !== undefined, env });
    const own = dbt.connection
      ? { ...settings, current: dbt.connection }
      : onlyOn(settings, project.connection().url);
    const workspace = new Workspace(own);
    return { sources: project.sources, workspace, connection: workspace.current };
  }

  let project = await read();
  let problem: string | undefined;
  const { connection } = project;
  const name = 'dbt sources';
  return {
    name,
    kind: 'source',
    series: idOf({ connection, key: name }),
    database: hideSecrets(connection.target.description, env),
    timetable: every(dbt.every ?? DEFAULT_INTERVAL),
    get problem() {
      return problem;
    },
    async run(options) {
      try {
        project = await read();
        problem = undefined;
      } catch (error) {
        problem = `The dbt project cannot be read, so its old sources are still checked. ${diagnosticsOf(error).slice(0, 1).map(diagnosticLine)}`;
      }
      const { workspace, sources } = project;
      return measureSuite(workspace, sourcesSuite(sources, env), options).finally(() => workspace.close());
    },
  };
}
