import { appendFileSync, chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { hidePasswords } from '../../config/passwords.js';
import type { Environment } from '../../config/variables.js';
import { messageOf } from '../../core/diagnostic.js';

const MAX_ENTRIES = 1000;
const OWNER_ONLY = 0o600;

export function historyPath({ XDG_STATE_HOME, LOCALAPPDATA }: Environment): string {
  return join(
    XDG_STATE_HOME || LOCALAPPDATA || join(homedir(), '.local', 'state'),
    'opendmf',
    'repl-history',
  );
}

/** The input history, kept in a file. Entries are appended, so that two terminals do not overwrite each other. */
export class InputHistory {
  /** Newest first. */
  readonly entries: string[] = [];
  /** Why the history file cannot be used, if it cannot. */
  problem?: string;

  constructor(private readonly path: string) {
    this.withFile(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      appendFileSync(path, '', { mode: OWNER_ONLY });
      chmodSync(path, OWNER_ONLY);
      const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
      const kept = lines.slice(-MAX_ENTRIES);
      if (lines.length > 2 * MAX_ENTRIES) writeFileSync(path, `${kept.join('\n')}\n`);
      this.entries.push(...kept.reverse());
    });
  }

  /** Stores a statement as one line, unless joining its lines could change its meaning. */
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

/** Whether a line surely ends outside any comment, string or quoted name. */
function endsInPlainSql(line: string): boolean {
  return !/--|\/\/|\/\*|\$\$|['"]/.test(line.replace(/'[^'\\]*'|"[^"]*"/g, ''));
}
