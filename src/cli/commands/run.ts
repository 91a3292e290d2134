import { option } from '../../config/load.js';
import { ROWS } from '../../config/values.js';
import { withAlarm } from '../alarm.js';
import type { Action } from '../commands.js';
import { deliver } from '../deliver.js';
import { withHistory } from '../history.js';
import { settingsFrom, sourcesFrom } from '../inputs.js';
import { withSession } from '../session.js';

export const action: Action = (paths, flags) =>
  deliver(flags, async () => {
    const settings = withAlarm(await settingsFrom(flags), flags, 'check', paths);
    const asked = { select: flags.select, failingRows: option('--failing-rows', flags.failingRows, ROWS) };
    const sources = await sourcesFrom(paths, flags, settings);
    const report = await withHistory(flags, settings, (stored) =>
      withSession(settings, (session, options) => session.run(sources, { ...options, ...asked, ...stored })),
    );
    return { report, sources };
  });
