import type { Identifier, TableName, TypeName } from '../ast/index.js';
import { quote } from '../lexer/strings.js';

/** Formats a name as it was written, with its case and its quotes. */
export function formatName(name: TableName | Identifier): string {
  if (name.kind === 'file') return quote(name.path);
  if (name.kind === 'name') return formatPath(name.parts);
  return name.quoted ? `"${name.name.replaceAll('"', '""')}"` : name.name;
}

export function formatPath(parts: readonly Identifier[]): string {
  return parts.map(formatName).join('.');
}

export function formatColumns(columns: readonly Identifier[]): string {
  return `(${commas(columns, formatName)})`;
}

export function formatType({ name, parameters }: TypeName): string {
  if (parameters.length === 0) return name;
  // The precision goes before the zone: TIMESTAMP(9) WITH TIME ZONE.
  return name.replace(/(?= WITH)|$/, `(${parameters.join(', ')})`);
}

export function commas<T>(items: readonly T[], format: (item: T) => string): string {
  return items.map(format).join(', ');
}

/** Joins with spaces the parts that are there. */
export function spaced(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}
