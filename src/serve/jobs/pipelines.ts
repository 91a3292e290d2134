import type { PipelinesSettings } from '../../config/pipelines.js';
import { SideWorkspace } from '../../connections/side-workspace.js';
import { idOf } from '../../measure/results.js';
import { Past } from '../../store/past.js';
import type { Store } from '../../store/sqlite/index.js';
import { checkPipelines, type Recall } from '../../suites/pipelines/index.js';
import { asObservation } from '../../suites/pipelines/results.js';
import type { Workspace } from '../../suites/sql/index.js';
import type { Job } from '../job.js';
import { DEFAULT_INTERVAL, every } from '../timetable.js';

export function pipelinesJob(workspace: Workspace, settings: PipelinesSettings, store: Store): Job {
  const connection = workspace.current;
  const name = 'pipelines';
  const stored: Recall = async (...range) => store.extents(...range);
  // The past only gives a hint, and a store that cannot be read is told of elsewhere.
  const recall: Recall = (...range) => stored(...range).catch(() => new Map());
  let problem: string | undefined;
  return {
    name,
    connection: connection.name,
    timetable: every(settings.every ?? DEFAULT_INTERVAL),
    standIn: {
      series: idOf({ connection, key: name }),
      kind: 'pipeline',
      database: connection.target.description,
    },
    get problem() {
      return problem;
    },
    async run(options) {
      const history = new Past(async (read) => read(store));
      const side = new SideWorkspace(workspace);
      const { pipelines, report } = await checkPipelines(side, settings, recall, {
        ...options,
        history,
      }).finally(() => side.close());
      problem = report.diagnostics.find(({ severity }) => severity === 'warning')?.message;
      return pipelines.map(asObservation);
    },
  };
}
