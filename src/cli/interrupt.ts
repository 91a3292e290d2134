import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let received: (typeof SIGNALS)[number] | undefined;

/** Lets a signal abort the work, so that its queries stop on the server. A second signal ends the process. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stopListening = () => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (name: (typeof SIGNALS)[number]) => {
    received = name;
    stopListening();
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
  }
}

/** For work whose usual end is a signal, which then decides no exit code. */
export async function untilStopped<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  try {
    return await interruptibly(work);
  } finally {
    received = undefined;
  }
}

/** The code that a shell gives to a process which that signal ended, if one came. */
export function interruptedExitCode(): number | undefined {
  return received && 128 + constants.signals[received];
}
