import { readChunks, readHead, type TextFile } from '../text/file.js';
import { type ColumnShape, cellPattern } from '../typing/shapes.js';
import type { Layout } from './layout.js';
import { DELIMITERS } from './split.js';

/** Making the pattern of a row costs about as much as reading this many rows without one. */
const LEARNING_ROWS = 200;
/** V8 makes short strings, and compiles short patterns, several times faster than long ones. */
const PIECE_BYTES = 1 << 16;
const CELLS_PER_PATTERN = 32;
const LONGEST_ROW_BYTES = 1 << 20;

/** Other delimiters may be part of a value, and with one column a blank line is a row. */
export function mayBeRegular({ delimiter, names, spaced }: Layout): boolean {
  return DELIMITERS.includes(delimiter) && names.length > 1 && !spaced;
}

/** Widens the columns' shapes to hold the cells of the first rows. */
export async function surveyHead(
  file: TextFile,
  layout: Layout,
  columns: readonly ColumnShape[],
): Promise<void> {
  new Survey(layout, columns).read((await readHead(file)).toString('latin1'));
}

/**
 * Counts the rows of a file that has nothing to mend or refuse, and widens its columns' shapes to hold every cell.
 * It gives up on any other file, and leaves the reason to the full survey.
 */
export async function surveyRegular(
  file: TextFile,
  layout: Layout,
  columns: readonly ColumnShape[],
): Promise<number | undefined> {
  const survey = new Survey(layout, columns);
  let rest = '';
  for await (const chunk of readChunks(file)) {
    // Only ASCII matters here, so nothing needs decoding.
    for (let at = 0; at < chunk.length; at += PIECE_BYTES)
      rest = survey.read(rest + chunk.toString('latin1', at, at + PIECE_BYTES));
    if (rest.length > LONGEST_ROW_BYTES) return undefined;
  }
  return survey.read(`${rest}\n`) === '' && survey.endsWithValues ? survey.rows : undefined;
}

/** Learns the columns' shapes cell by cell, then matches whole rows against them until one does not fit. */
class Survey {
  rows = 0;
  private readonly anyCell: string;
  private readonly nextCell: RegExp;
  private patterns?: RegExp[];
  private toSkip: number;
  private toLearn = LEARNING_ROWS;
  private lastRow = '';

  constructor(
    private readonly layout: Layout,
    private readonly columns: readonly ColumnShape[],
  ) {
    this.anyCell = `(?! ?")[^${layout.delimiter}\\r\\n]*|"[^"]*(?:""[^"]*)*"`;
    this.nextCell = new RegExp(`(${this.anyCell})(?:[${layout.delimiter}]|(\\r?\\n))`, 'y');
    this.toSkip = layout.skip;
  }

  /** Gives back the text from the first row that is unfinished or irregular. */
  read(text: string): string {
    let at = 0;
    for (;;) {
      at = this.matchRows(text, at);
      const end = this.learnRow(text, at);
      if (end === undefined) return text.slice(at);
      at = end;
    }
  }

  /** Rows with no values at the end of a file are not data, but DuckDB would keep them. */
  get endsWithValues(): boolean {
    return /[^\s",;|]/.test(this.lastRow);
  }

  private matchRows(text: string, from: number): number {
    if (this.toLearn > 0) return from;
    this.patterns ??= this.rowPatterns();
    let [start, end] = [from, from];
    for (let next = endOf(this.patterns, text, end); next; next = endOf(this.patterns, text, end)) {
      start = end;
      end = next;
      this.rows += 1;
    }
    if (end > from) this.lastRow = text.slice(start, end);
    return end;
  }

  private rowPatterns(): RegExp[] {
    const cells = this.columns.map(({ shape }, index, { length }) => {
      const ending = index < length - 1 ? `[${this.layout.delimiter}]` : '\\r?\\n';
      return `(?:${shape ? cellPattern(shape) : this.anyCell})${ending}`;
    });
    const patterns: RegExp[] = [];
    while (cells.length > 0) patterns.push(new RegExp(cells.splice(0, CELLS_PER_PATTERN).join(''), 'y'));
    return patterns;
  }

  private learnRow(text: string, from: number): number | undefined {
    const cells = this.splitRow(text, from);
    if (!cells) return undefined;
    const end = this.nextCell.lastIndex;
    if (this.toSkip > 0) {
      this.toSkip -= 1;
    } else if (cells.length === this.columns.length) {
      for (const [index, cell] of cells.entries()) this.columns[index]?.widenFor(cell);
      this.toLearn = (this.toLearn || LEARNING_ROWS) - 1;
      this.patterns = undefined;
      this.lastRow = text.slice(from, end);
      this.rows += 1;
    } else if (cells.length > 1 || cells[0] !== '') {
      return undefined;
    }
    return end;
  }

  private splitRow(text: string, from: number): string[] | undefined {
    const cells: string[] = [];
    this.nextCell.lastIndex = from;
    for (let found = this.nextCell.exec(text); found; found = this.nextCell.exec(text)) {
      cells.push(found[1] ?? '');
      if (found[2]) return cells;
    }
    return undefined;
  }
}

/** Where the patterns end, if they match one after another. */
function endOf(patterns: readonly RegExp[], text: string, from: number): number | undefined {
  let at = from;
  for (const pattern of patterns) {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return undefined;
    at = pattern.lastIndex;
  }
  return at;
}
