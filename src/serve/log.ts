import { isWrong } from '../report/words.js';
import type { StoredResult } from '../store/result.js';

export type Log = (line: string) => void;

const MAX_LINES = 20;

/** A line for each result that went wrong or healed. A run that changes nothing says nothing. */
export function changesIn(
  before: ReadonlyMap<string, StoredResult>,
  results: readonly StoredResult[],
): string[] {
  const lines = results
    .filter((result) => {
      const old = before.get(result.series);
      return old?.status !== result.status && (isWrong(result) || (old && isWrong(old)));
    })
    .map(({ status, name, message, background }) =>
      [`${status.toUpperCase()} ${name}:`, background?.verdict && `${background.verdict}.`, message]
        .filter(Boolean)
        .join(' '),
    );
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), `And ${lines.length - MAX_LINES} more changes.`]
    : lines;
}
