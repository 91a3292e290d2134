import { listMetrics } from '../../metrics/index.js';
import { KEYWORDS } from '../../parser/index.js';

/** The names that completion may offer. */
export interface CompletionNames {
  readonly commands: readonly string[];
  readonly connections: readonly string[];
  tables(): Promise<readonly string[]>;
  columns(table: string): Promise<readonly string[]>;
}

const BEFORE_TABLE = String.raw`(?:\b(?:TABLE|VIEW|EXISTS|FROM|JOIN|INTO|UPDATE)\b|^\s*\.describe\b)[\s(]*`;
const WANTS_TABLE = new RegExp(`${BEFORE_TABLE}$`, 'i');
const NAMES_TABLE = new RegExp(String.raw`${BEFORE_TABLE}((?:'[^']*'|"[^"]*"|[\w$.])+)`, 'gi');
const METRIC_PREFIX = 'SNOWFLAKE.CORE.';

/** The candidates for the word that ends a statement so far, and that word. */
export async function complete(statement: string, names: CompletionNames): Promise<[string[], string]> {
  const word = lastWord(statement);
  const before = statement.slice(0, statement.length - word.length);
  const candidates = await candidatesAfter(before, word, names);
  return [[...new Set(candidates.flatMap((candidate) => matchPrefix(word, candidate) ?? []))].sort(), word];
}

function lastWord(statement: string): string {
  const last = [...statement.matchAll(/'[^']*'|(?:"[^"]*"?|[\p{L}\p{N}_$.])+/gu)].at(-1)?.[0] ?? '';
  return statement.endsWith(last) ? last : '';
}

async function candidatesAfter(
  before: string,
  word: string,
  names: CompletionNames,
): Promise<readonly string[]> {
  if (before.trim() === '' && word.startsWith('.')) return names.commands;
  if (/^\s*\.connect\s+$/.test(before)) return names.connections;
  if (WANTS_TABLE.test(before)) return names.tables();

  const inTypedCase = (name: string) => (/\p{Ll}/u.test(word) ? name.toLowerCase() : name);
  const metrics = listMetrics().map(({ name }) =>
    inTypedCase(word.includes('.') ? METRIC_PREFIX + name : name),
  );
  if (/\bFUNCTION\s+$/i.test(before)) return word === '' ? metrics : [...metrics, inTypedCase(METRIC_PREFIX)];

  const tables = new Set([...before.matchAll(NAMES_TABLE)].map(([, table = '']) => table));
  const columns = (await Promise.all([...tables].map(names.columns))).flat().map(quotedIfNeeded);
  const startsArgument = /\bON\s*\([^()]*$/i.test(before) && /[(,]\s*$/.test(before);
  if (word === '' || (startsArgument && columns.some((column) => matchPrefix(word, column)))) return columns;
  return [...columns, ...[...KEYWORDS].map(inTypedCase), ...metrics];
}

/** Returns the candidate if it starts with the word, ignoring case and an opening quote. */
function matchPrefix(word: string, candidate: string): string | undefined {
  const begins = (text: string) => text.toLowerCase().startsWith(word.toLowerCase());
  return begins(candidate) || begins(candidate.replace(/^"/, '')) ? candidate : undefined;
}

function quotedIfNeeded(name: string): string {
  return /^[A-Za-z_][\w$]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}
