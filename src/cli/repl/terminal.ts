import { createInterface, type Interface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

export type TerminalInput = { readonly line: string } | 'interrupt' | 'end';

export interface TerminalOptions {
  /** Earlier entries, newest first. Asked for before each prompt. */
  history(): readonly string[];
  /** The candidates for the end of a line, and the part of it that they replace. */
  complete(line: string): Promise<[string[], string]>;
  /** Called on Ctrl-C while no line is being read. */
  onInterrupt(): void;
}

const CTRL_C = '\x03';

/**
 * A line editor that takes keys only while a line is wanted. What is pasted or typed ahead
 * waits its turn, so each statement appears after the result of the one before it.
 */
export class Terminal {
  private readonly keys = Object.assign(new PassThrough(), {
    setRawMode: (raw: boolean) => process.stdin.setRawMode(raw),
  });
  private readonly editor: Interface;
  private history: string[] = [];
  private pendingKeys = '';
  private ended = false;
  private closing = false;
  private feeding = false;
  private reader?: (input: TerminalInput) => void;

  constructor(private readonly options: TerminalOptions) {
    this.editor = createInterface({
      input: this.keys,
      output: process.stdout,
      terminal: true,
      history: this.history,
      historySize: Number.MAX_SAFE_INTEGER,
      completer: options.complete,
    })
      .on('history', (history) => {
        this.history = history;
      })
      .on('line', (line) => this.resolveRead({ line }))
      .on('SIGINT', () => this.abandonLine())
      .on('SIGCONT', () => this.editor.prompt(true))
      .on('close', () => this.resolveRead('end'));
    process.stdin
      .setEncoding('utf8')
      .on('data', this.receive)
      .on('end', () => this.close())
      .on('error', () => this.close());
  }

  read(prompt: string): Promise<TerminalInput> {
    if (this.ended) return Promise.resolve('end');
    this.history.splice(0, this.history.length, ...this.options.history());
    this.editor.setPrompt(prompt);
    this.editor.prompt();
    return new Promise((resolve) => {
      this.reader = resolve;
      void this.feed();
    });
  }

  close(): void {
    // Closing a terminal that has hung up raises an error, whose handler calls this again.
    if (this.closing) return;
    this.closing = true;
    process.stdin.off('data', this.receive).pause();
    this.editor.close();
  }

  private readonly receive = (keys: string): void => {
    if (!this.reader && keys.includes(CTRL_C)) {
      this.pendingKeys = '';
      this.options.onInterrupt();
      return;
    }
    this.pendingKeys += keys.replace(/\r?\n/g, '\r');
    void this.feed();
  };

  private async feed(): Promise<void> {
    if (this.feeding) return;
    this.feeding = true;
    while (this.reader && this.pendingKeys !== '') {
      const piece = this.nextPiece();
      this.pendingKeys = this.pendingKeys.slice(piece.length);
      this.keys.write(piece);
      await nextTurn();
    }
    this.feeding = false;
  }

  /**
   * Text up to the next control key. A tab stays with what follows it, so that a pasted one completes nothing.
   * Mid-line, keys go singly: Node 20 would add pasted text at the end, wherever the cursor is.
   */
  private nextPiece(): string {
    const piece = this.editor.cursor < this.editor.line.length ? /^\t*./su : /^[\t\P{Cc}]+\r?|^./su;
    return piece.exec(this.pendingKeys)?.[0] ?? this.pendingKeys;
  }

  private abandonLine(): void {
    this.resolveRead('interrupt');
    // With no reader left, this only ends the line on the screen.
    this.editor.write('', { ctrl: true, name: 'e' });
    this.editor.write('^C\r');
  }

  private resolveRead(input: TerminalInput): void {
    this.ended ||= input === 'end';
    this.reader?.(input);
    this.reader = undefined;
  }
}
