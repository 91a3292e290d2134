import { forget } from '../../alerts/forget.js';
import { matcher } from '../../alerts/route.js';
import { option } from '../../config/load.js';
import { TEXT } from '../../config/values.js';
import { fault } from '../../core/diagnostic.js';
import { EXIT } from '../../core/report.js';
import { didYouMean } from '../../core/suggest.js';
import { printable } from '../../report/printable.js';
import { count } from '../../report/words.js';
import type { Action } from '../commands.js';
import { DEFAULT_STORE } from '../flags.js';
import { withStore } from '../history.js';
import { print } from '../streams.js';

export const action: Action = async ([pattern = ''], flags) => {
  const path = option('--store', flags.store || undefined, TEXT) ?? DEFAULT_STORE;
  const forgotten = await withStore('write', path, (store) => {
    const known = store.latest();
    const matches = known.filter(matcher(pattern));
    if (matches.length === 0) {
      const names = known.map(({ name }) => name);
      throw fault('nothing-to-run', `${pattern} matches no result in ${path}`, {
        hint:
          didYouMean(pattern, names) ?? "A pattern is a whole name, a check's table or an id; * is any text.",
      });
    }
    forget(
      store,
      matches.map(({ stored }) => stored),
    );
    return matches;
  });
  const lines = [
    ...forgotten.map(({ series, status, name }) => `${series}  ${status.toUpperCase()}  ${name}`),
    `Forgot ${count(forgotten.length, 'result')} in ${path}. The history stays, and whatever is still measured comes back at its next run.`,
  ];
  await print(lines.map((line) => `${printable(line)}\n`).join(''));
  return EXIT.met;
};
