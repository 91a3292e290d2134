import type { Sqlite } from './sqlite.js';

/** Times are milliseconds since 1970. */
export interface Silence {
  readonly pattern: string;
  readonly reason: string | null;
  readonly since: number;
  readonly until: number;
}

/** Those that hold at this time, the last to end first. */
export function readSilences(sqlite: Sqlite, now: number): Silence[] {
  return sqlite
    .select<[string, string | null, number, number]>(
      ['pattern', 'reason', 'since', 'until'],
      'FROM _silences WHERE since <= ? AND until > ? ORDER BY until DESC',
      now,
      now,
    )
    .map(([pattern, reason, since, until]) => ({ pattern, reason, since, until }));
}
