import type { DataFileSpec } from '../../../core/data-file.js';
import { DmfError } from '../../../core/diagnostic.js';

/** Executes one statement and gives every value as text. */
export type Run = (sql: string) => Promise<(string | null)[][]>;

/** The view to make, in a schema of its own, and the zone of times that name none. */
export interface Target {
  readonly schema: string;
  readonly name: string;
  readonly timezone: string;
}

/** The loading of one table. */
export interface Job {
  readonly spec: DataFileSpec;
  readonly target: Target;
  readonly run: Run;
}

/** Unlike `Promise.all`, it leaves no work running, and fails with the first fault in the list, not the fastest. */
export async function allInOrder<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** The engine refused a statement, as opposed to a timeout or a cancellation. */
export function isEngineError(error: unknown): error is DmfError {
  return error instanceof DmfError && error.code === 'query';
}

/** The engine's message without its advice, which is about options that our users do not have. */
export function causeOf({ message }: DmfError): string {
  const [cause = ''] = message.replace(/^[\w ]+ Error: /, '').split(/\n|\s*Try /);
  return cause.trim();
}
