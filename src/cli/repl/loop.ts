import manifest from '../../../package.json' with { type: 'json' };
import { diagnosticsOf } from '../../core/diagnostic.js';
import { isComplete, parse } from '../../parser/index.js';
import type { Flags } from '../flags.js';
import { settingsFrom } from '../inputs.js';
import { interruptibly } from '../interrupt.js';
import { print, printError } from '../streams.js';
import { type CompletionNames, complete } from './completion.js';
import { DOT_COMMANDS, QUIT, runDotCommand } from './dot-commands.js';
import { historyPath, InputHistory } from './history.js';
import { ReplState } from './state.js';
import { Terminal } from './terminal.js';

const PROMPT = 'dmf> ';
const CONTINUATION = '...> ';

/** How long Tab waits for a server before it offers what it has. */
const COMPLETION_MS = 3000;

/** Reads entries from the terminal and answers them, until the user leaves. */
export async function runRepl(flags: Flags): Promise<void> {
  const repl = new ReplState(await settingsFrom(flags), flags);
  const history = new InputHistory(historyPath(process.env));
  await print(`opendmf ${manifest.version}. End a statement with ; or type .help.\n`);
  if (history.problem) await printError(`History will not be kept: ${history.problem}\n`);

  const lines: string[] = [];
  let running = new AbortController();
  const terminal = new Terminal({
    history: () => history.entries,
    complete: (line) => complete([...lines, line].join('\n'), namesIn(repl)),
    onInterrupt: () => running.abort(),
  });

  await interruptibly(async (ended) => {
    ended.addEventListener('abort', () => {
      running.abort();
      terminal.close();
    });
    while (await readEntry(terminal, lines)) {
      history.add(lines);
      running = new AbortController();
      await runEntry(lines.splice(0).join('\n'), repl, running.signal);
    }
    terminal.close();
    await repl.close();
  });
}

/** Fills `lines` with one dot command or with whole statements. False when the user leaves. */
async function readEntry(terminal: Terminal, lines: string[]): Promise<boolean> {
  for (;;) {
    const input = await terminal.read(lines.length === 0 ? PROMPT : CONTINUATION);
    if (input === 'end') {
      await print('\n').catch(() => {});
      return false;
    }
    if (input === 'interrupt') {
      lines.length = 0;
      continue;
    }
    if (lines.length === 0 && QUIT.test(input.line)) return false;
    if (lines.length === 0 && isBlank(input.line)) continue;
    lines.push(input.line);
    const text = lines.join('\n');
    if (isDotCommand(text) || isComplete(text)) return true;
  }
}

async function runEntry(text: string, repl: ReplState, signal: AbortSignal): Promise<void> {
  try {
    await (isDotCommand(text) ? runDotCommand(text, repl, signal) : repl.enterText(text, signal));
  } catch (error) {
    await repl.complain(diagnosticsOf(error));
  }
}

function isDotCommand(text: string): boolean {
  return text.trimStart().startsWith('.');
}

/** Whether a line holds only white space and comments. */
function isBlank(line: string): boolean {
  const { statements, diagnostics } = parse(line);
  return statements.length + diagnostics.length === 0;
}

function namesIn({ session, settings }: ReplState): CompletionNames {
  const withTimeout = () => ({ signal: AbortSignal.timeout(COMPLETION_MS) });
  return {
    commands: [...Object.keys(DOT_COMMANDS), '.quit'],
    connections: [...settings.connections.keys()],
    tables: () => session.tables(withTimeout()).catch(() => []),
    columns: async (table) =>
      (await session.describe(table, withTimeout()).catch(() => [])).map(({ name }) => name),
  };
}
