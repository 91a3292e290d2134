import type { Sqlite } from './sqlite/database.js';

// What the alerts remember, as JSON by key.

export function readAlertState<Value>(sqlite: Sqlite, key: string): Value | undefined {
  const json = sqlite.value<string>('json', 'FROM _alerts WHERE key = ?', key);
  return json === undefined ? undefined : JSON.parse(json);
}

export function readAlertStates<Value>(sqlite: Sqlite, prefix: string): Value[] {
  return sqlite
    .select<[string]>(['json'], 'FROM _alerts WHERE instr(key, ?) = 1', prefix)
    .map(([json]) => JSON.parse(json));
}

/** Undefined deletes it. */
export function writeAlertState(sqlite: Sqlite, key: string, value: unknown): void {
  if (value === undefined) sqlite.run('DELETE FROM _alerts WHERE key = ?', key);
  else sqlite.run('INSERT OR REPLACE INTO _alerts VALUES (?, ?)', key, JSON.stringify(value));
}
