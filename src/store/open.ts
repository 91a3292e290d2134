import type { Store } from './index.js';
import { SqliteStore } from './sqlite/index.js';

/** Opens nothing until it is used. */
export const storeAt = (path: string, options?: { readonly isLongLived?: boolean }): Store =>
  new SqliteStore(path, options);

export function withStore<Value>(path: string, work: (store: Store) => Promise<Value>): Promise<Value> {
  const store = storeAt(path);
  return work(store).finally(() => store.close());
}
