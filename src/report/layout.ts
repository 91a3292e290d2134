import stringWidth from 'fast-string-width';
import type { QueryResult } from '../core/report.js';
import { printable } from './printable.js';
import { cellText } from './words.js';

/** A cell wider than this overflows its column, so that it does not widen every other row. */
const WIDEST_ALIGNED = 44;

/** In a box, cells overflow only where aligning them all could take more spaces than this. */
const MAX_PADDING = 5_000_000;

/** ASCII and the marks of a sparkline need no look-up. */
const widthOf = (text: string) => (/^[ -~·▁-█]*$/.test(text) ? text.length : stringWidth(text));

function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

/** Formats rows as lines, in columns two spaces apart. */
export function align(rows: readonly (readonly string[])[]): string[] {
  const widths = columnWidths(rows, WIDEST_ALIGNED);
  return rows.map((row) => {
    let line = '';
    let start = 0;
    row.forEach((cell, column) => {
      line = `${pad(line, start)}${cell}  `;
      start += (widths[column] ?? 0) + 2;
    });
    return line.trimEnd();
  });
}

/** A result in a box, as Snowflake's documentation prints it. */
export function renderBox({ columns, rows }: QueryResult): string {
  const cells = [columns, ...rows].map((row) => row.map((cell) => printable(cellText(cell))));
  const widths = columnWidths(cells, Math.max(WIDEST_ALIGNED, MAX_PADDING / cells.length / columns.length));
  const rule = `+${widths.map((width) => '-'.repeat(width + 2)).join('+')}+`;
  const [header, ...body] = cells.map(
    (row) => `| ${row.map((cell, column) => pad(cell, widths[column] ?? 0)).join(' | ')} |`,
  );
  return [rule, header, rule, ...body, rule].join('\n');
}

/** Joins the blocks of an output with blank lines. */
export function paragraphs(blocks: readonly string[]): string {
  return blocks
    .filter((block) => block !== '')
    .map((block) => `${block}\n`)
    .join('\n');
}

function columnWidths(rows: readonly (readonly string[])[], widest = Number.POSITIVE_INFINITY): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      const width = widthOf(cell);
      widths[column] = Math.max(widths[column] ?? 0, width > widest ? 0 : width);
    });
  }
  return widths;
}
