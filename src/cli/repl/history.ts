import { appendFileSync, chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { hidePasswords } from '../../config/passwords.js';
import type { Environment } from '../../config/variables.js';
import { messageOf } from '../../core/diagnostic.js';

const MOST_ENTRIES = 1000;
const OWNER_ONLY = 0o600;

export function historyPath({ XDG_STATE_HOME, LOCALAPPDATA }: Environment): string {
  return join(
    XDG_STATE_HOME || LOCALAPPDATA || join(homedir(), '.local', 'state'),
    'opendmf',
    'repl-history',
  );
}

/** What was typed, across starts. Each entry is appended, so that two terminals do not undo each other. */
export class History {
  /** Newest first. */
  readonly entries: string[] = [];
  /** Why nothing is being kept, if so. */
  problem?: string;

  constructor(private readonly path: string) {
    this.withFile(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      appendFileSync(path, '', { mode: OWNER_ONLY });
      chmodSync(path, OWNER_ONLY);
      const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
      const kept = lines.slice(-MOST_ENTRIES);
      if (lines.length > 2 * MOST_ENTRIES) writeFileSync(path, `${kept.join('\n')}\n`);
      this.entries.push(...kept.reverse());
    });
  }

  /** A statement comes back as one line, unless joining its lines could change what it means. */
  add(lines: readonly string[]): void {
    const trimmed = lines.map((line) => line.trim()).filter(Boolean);
    const entries = lines.slice(0, -1).every(endsInPlainSql) ? [trimmed.join(' ')] : lines;
    for (const entry of entries) {
      if (entry.trim() === '' || entry === this.entries[0]) continue;
      this.entries.unshift(entry);
      this.withFile(() => appendFileSync(this.path, `${hidePasswords(entry)}\n`, { mode: OWNER_ONLY }));
    }
  }

  private withFile(use: () => void): void {
    try {
      use();
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}

/** Not in a comment, a string or a quoted name, nor anywhere near one that is hard to tell. */
function endsInPlainSql(line: string): boolean {
  return !/--|\/\/|\/\*|\$\$|['"]/.test(line.replace(/'[^'\\]*'|"[^"]*"/g, ''));
}
