import type { Sqlite } from './sqlite/database.js';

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

/** It replaces any of the same pattern, so that a silence can be shortened too. */
export function addSilence(sqlite: Sqlite, { pattern, reason, since, until }: Silence): void {
  endSilence(sqlite, pattern, since);
  sqlite.run('INSERT INTO _silences VALUES (NULL, ?, ?, ?, ?)', pattern, reason, since, until);
}

export function endSilence(sqlite: Sqlite, pattern: string, now: number): void {
  sqlite.run('UPDATE _silences SET until = ? WHERE pattern = ? AND until > ?', now, pattern, now);
}
