import type { Sqlite } from './sqlite/database.js';

/** A row of the outbox. Times are milliseconds since 1970. */
export interface Parcel<Content> {
  readonly id: number;
  readonly target: string;
  readonly due: number;
  readonly attempts: number;
  readonly content: Content;
}

/** The `due` of a parcel that is kept only to be shown. */
export const NEVER = Number.MAX_SAFE_INTEGER;

function select<Content>(
  sqlite: Sqlite,
  rest: string,
  ...parameters: (string | number)[]
): Parcel<Content>[] {
  return sqlite
    .select<[number, string, number, number, string]>(
      ['id', 'target', 'due', 'attempts', 'json'],
      `FROM _outbox ${rest}`,
      ...parameters,
    )
    .map(([id, target, due, attempts, json]) => ({ id, target, due, attempts, content: JSON.parse(json) }));
}

export const readParcels = <Content>(sqlite: Sqlite): Parcel<Content>[] => select(sqlite, 'ORDER BY id');

/** The oldest that waits for each target. No other may be sent before it. */
export const readFirstParcels = <Content>(sqlite: Sqlite): Parcel<Content>[] =>
  select(sqlite, 'WHERE id IN (SELECT min(id) FROM _outbox WHERE due < ? GROUP BY target)', NEVER);

export function addParcel(sqlite: Sqlite, target: string, due: number, content: unknown): void {
  sqlite.run('INSERT INTO _outbox VALUES (NULL, ?, ?, 0, ?)', target, due, JSON.stringify(content));
}

export function updateParcel(sqlite: Sqlite, { id, due, attempts, content }: Parcel<unknown>): void {
  const json = JSON.stringify(content);
  sqlite.run('UPDATE _outbox SET due = ?, attempts = ?, json = ? WHERE id = ?', due, attempts, json, id);
}

export function deleteParcel(sqlite: Sqlite, id: number): void {
  sqlite.run('DELETE FROM _outbox WHERE id = ?', id);
}

export function postponeParcels(sqlite: Sqlite, target: string, until: number): void {
  sqlite.run('UPDATE _outbox SET due = ? WHERE target = ? AND due < ?', until, target, until);
}

/** What waited for one target is due for the other at once. */
export function readdressParcels(sqlite: Sqlite, from: string, to: string): void {
  sqlite.run('DELETE FROM _outbox WHERE target = ? AND due = ?', from, NEVER);
  sqlite.run('UPDATE _outbox SET target = ?, due = 0, attempts = 0 WHERE target = ?', to, from);
}
