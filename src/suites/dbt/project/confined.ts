import { setFlagsFromString } from 'node:v8';
import { createContext, Script } from 'node:vm';

// The interpreter's fuel counts steps, but a single step can repeat a text or a list a billion times.

export const MOST_SECONDS = 5;
export const MOST_MEGABYTES = 64;

const PAGES_IN_A_MEGABYTE = 16;
const ANY_NUMBER_OF_PAGES = 2 ** 32 - 1;

let caller: { script: Script; context: object } | undefined;

/** Runs WebAssembly under a limit on time and memory. Past either it throws, and the instance is spoilt. */
export function confined<Result>(work: () => Result): Result {
  caller ??= { script: new Script('work()'), context: createContext() };
  setFlagsFromString(`--wasm-max-mem-pages=${MOST_MEGABYTES * PAGES_IN_A_MEGABYTE}`);
  try {
    return caller.script.runInContext(Object.assign(caller.context, { work }), {
      timeout: MOST_SECONDS * 1000,
    });
  } finally {
    // V8 accepts cached bytecode only under the flags that it was made with.
    setFlagsFromString(`--wasm-max-mem-pages=${ANY_NUMBER_OF_PAGES}`);
  }
}

export const isTimeout = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
