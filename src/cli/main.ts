import { messageOf } from '../core/diagnostic.js';
import { EXIT } from '../core/report.js';
import { interruptedExitCode } from './interrupt.js';
import { runProgram } from './program.js';

// Node's own code for a crash is 1, which here would say that an expectation was violated.
process.on('uncaughtException', (error) => {
  console.error(
    `error: Internal error: ${process.argv.includes('--verbose') ? error.stack : messageOf(error)}`,
  );
  process.exit(EXIT.unmeasured);
});

// libsql asks for a diagnostic report as it loads, which would look up the name of every server that we are connected to.
Object.assign(process.report, { excludeNetwork: true });

// A failed write is dealt with where it was made.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// All output has been flushed by then, and a server that does not answer must not keep the process alive.
void runProgram(process.argv.slice(2)).then((exitCode) => process.exit(interruptedExitCode() ?? exitCode));
