import { formatDuration } from '../core/duration.js';
import { printable } from '../report/printable.js';
import { isOver, type Message, type Notice } from './message.js';

// Plain text for people. Whatever came from a user or a database is made printable, so it cannot start a line.

const NAMES_SHOWN = 5;
const LONGEST_LINE = 500;

/** Never splits a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

const lineOf = (text: string) => clip(printable(clip(text, LONGEST_LINE)), LONGEST_LINE);

export const momentOf = (time: string | number): string =>
  `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

function labelOf({ event, kind, status }: Notice): string {
  if (event === 'recovered') return 'RECOVERED';
  if (event === 'retired') return 'NO LONGER CHECKED';
  if (kind === 'database') return 'UNREACHABLE';
  const label = status === 'fail' && kind === 'pipeline' ? 'CRITICAL' : String(status).toUpperCase();
  return event === 'eased' ? `EASED TO ${label}` : event === 'ongoing' ? `STILL ${label}` : label;
}

function amountOf({ verdict, value, unit, thresholds }: Notice): string | null {
  if (verdict || value === null) return verdict;
  const seconds = unit === 'minutes' ? value * 60 : unit === 'seconds' ? value : undefined;
  const shown = seconds === undefined ? `${value}${unit === 'percent' ? '%' : ''}` : formatDuration(seconds);
  return thresholds ? `${shown} (${thresholds})` : shown;
}

export function someOf(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return `${names.slice(0, NAMES_SHOWN).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** What is wrong and by how much, in one line. */
export function headlineOf(notice: Notice): string {
  const detail = amountOf(notice) ?? (notice.kind === 'database' ? null : notice.message);
  return lineOf(`${labelOf(notice)} ${notice.name}${detail ? `: ${detail}` : ''}`);
}

/** Since when, and whose it is. */
export function factsOf(notice: Notice): string {
  const { since, at, tier, owner } = notice;
  const lasted = formatDuration((Date.parse(at) - Date.parse(since)) / 1000);
  const time = isOver(notice) ? `Lasted ${lasted} from ${momentOf(since)}.` : `Since ${momentOf(since)}.`;
  return lineOf(`${time} ${owner ? `Owner: ${owner}` : 'No owner'}.${tier ? ` Tier: ${tier}.` : ''}`);
}

export function paragraphOf(notice: Notice): string {
  const { kind, message, affected, database, measuredTable, place } = notice;
  const isInHeadline = kind !== 'database' && amountOf(notice) === null;
  const lines = [
    !isInHeadline && message,
    factsOf(notice),
    !isOver(notice) && affected.length > 0 && `Not measured: ${someOf(affected)}.`,
    !isOver(notice) && kind !== 'database' && [database, measuredTable, place].filter(Boolean).join(', '),
  ];
  const details = lines.flatMap((line) => (line ? `  ${lineOf(line)}` : []));
  return [headlineOf(notice), ...details].join('\n');
}

/** One line for the whole message. */
export function subjectOf({ kind, alerts }: Message): string {
  const [first, second] = alerts;
  if (kind === 'alert' && first && !second) return `dmf: ${headlineOf(first)}`;
  const counts = [
    [alerts.filter((notice) => !isOver(notice)).length, 'in trouble'],
    [alerts.filter(({ event }) => event === 'recovered').length, 'recovered'],
    [alerts.filter(({ event }) => event === 'retired').length, 'no longer checked'],
  ] as const;
  const parts = counts.flatMap(([count, words]) => (count > 0 ? `${count} ${words}` : []));
  return `${kind === 'digest' ? 'dmf digest' : 'dmf'}: ${parts.join(', ')}`;
}
