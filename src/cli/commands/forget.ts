import { matcher } from '../../alerts/route.js';
import { endIncidents } from '../../alerts/track.js';
import { option } from '../../config/load.js';
import { TEXT } from '../../config/values.js';
import { fault } from '../../core/diagnostic.js';
import { EXIT } from '../../core/report.js';
import { didYouMean } from '../../core/suggest.js';
import { printable } from '../../report/printable.js';
import { count } from '../../report/words.js';
import { retire } from '../../store/latest.js';
import { withStore } from '../../store/open.js';
import type { Action } from '../commands.js';
import { DEFAULT_STORE } from '../flags.js';
import { print } from '../streams.js';

export const action: Action = async ([pattern = ''], flags) => {
  const path = option('--store', flags.store || undefined, TEXT) ?? DEFAULT_STORE;
  const matches = matcher(pattern);
  const forgotten = await withStore(path, async (store) => {
    const known = [...(await store.state()).latest.values()];
    if (!known.some(matches)) {
      const names = known.map(({ name }) => name);
      throw fault('nothing-to-run', `${pattern} matches no result in ${path}`, {
        hint:
          didYouMean(pattern, names) ?? "A pattern is a whole name, a check's table or an id; * is any text.",
      });
    }
    await store.update((state) => endIncidents(state, retire(state, matches).gone));
    return known.filter(matches);
  });
  const lines = [
    ...forgotten.map(({ series, status, name }) => `${series}  ${status.toUpperCase()}  ${name}`),
    `Forgot ${count(forgotten.length, 'result')} in ${path}. The history stays, and whatever is still measured comes back at its next run.`,
  ];
  await print(lines.map((line) => `${printable(line)}\n`).join(''));
  return EXIT.met;
};
