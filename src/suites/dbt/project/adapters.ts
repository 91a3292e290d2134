import { THREADS } from '../../../config/values.js';
import type { Environment } from '../../../config/variables.js';
import { refused } from '../../../dialects/dbt-adapter.js';
import { DBT_TYPES, dbtAdapterFor } from '../../../dialects/dbt-adapters.js';
import { urlOf } from './url.js';
import type { Value, Warn } from './value.js';

export interface Connection {
  /** One of our URLs, the absolute path of a DuckDB file, or `:memory:`. */
  readonly url: string;
  readonly threads?: number;
}

export function connectionOf(output: Value, folder: string, env: Environment): Connection {
  const type = output.get('type').requiredText;
  const adapter = dbtAdapterFor(type);
  const hint = `Use ${DBT_TYPES.join(', ')}, or name a database with --db.`;
  if (!adapter) throw refused(output.get('type'), type, hint);
  const target = adapter.connection(output, { folder, env });
  return {
    url: typeof target === 'string' ? target : urlOf(target, output),
    threads: output.get('threads').as(THREADS),
  };
}

export function warnOfUnappliedKeys(output: Value, warn: Warn): void {
  for (const key of dbtAdapterFor(output.get('type').requiredText)?.unappliedKeys ?? []) {
    const value = output.get(key);
    if (value.isWritten)
      warn(value.warning('is ignored, so a source that depends on it may differ from dbt'));
  }
}
