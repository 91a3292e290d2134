import { fault } from '../../../../core/diagnostic.js';
import { LONGEST_ROW, LONGEST_ROW_BYTES } from '../limits.js';
import { readChunks, type TextFile } from '../text/file.js';

/** The row that the scan has just passed. It changes as the scan goes on. */
export interface ScannedRow {
  /** Where it starts. */
  readonly line: number;
  readonly cells: number;
  readonly content: 'nothing' | 'spaces' | 'values';
  /** Without the line end. */
  bytes(): Buffer;
}

export type RowVisitor = (row: ScannedRow) => void;

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;

/** Where the scanner is in a cell. As in DuckDB, one space may stand before an opening quote. */
const [START, AFTER_SPACE, PLAIN, QUOTED, AFTER_QUOTE, CLOSED] = [0, 1, 2, 3, 4, 5];

/**
 * Counts the cells of every row without building them. DuckDB's reader cannot be left to do so: it lets a
 * surplus cell pass when that is empty, and its line numbers leave out line breaks inside quotes.
 */
export async function scanRows(file: TextFile, delimiter: string, visit: RowVisitor): Promise<void> {
  const scanner = new Scanner(file.name, delimiter.charCodeAt(0), visit);
  for await (const chunk of readChunks(file)) scanner.read(chunk);
  scanner.end();
}

class Scanner implements ScannedRow {
  line = 1;
  cells = 1;
  content: ScannedRow['content'] = 'nothing';
  private state = START;
  private currentLine = 1;
  private chunk: Buffer = Buffer.alloc(0);
  /** The row so far is what earlier chunks held of it, then this chunk from `from` to `to`. */
  private earlier: Buffer[] = [];
  private from = 0;
  private to = 0;

  constructor(
    private readonly file: string,
    private readonly delimiter: number,
    private readonly visit: RowVisitor,
  ) {}

  read(chunk: Buffer): void {
    const { delimiter } = this;
    const previous = this.chunk.at(-1);
    this.earlier.push(this.chunk.subarray(this.from));
    this.refuseLongRow(0);
    this.chunk = chunk;
    this.from = 0;
    for (let at = 0; at < chunk.length; at += 1) {
      const byte = chunk[at];
      if (byte === LF || byte === CR) {
        if (byte === CR || (at > 0 ? chunk[at - 1] : previous) !== CR) this.endLine(at);
        if (this.state !== QUOTED) this.from = at + 1;
      } else if (this.state === QUOTED) {
        if (byte === QUOTE) this.state = AFTER_QUOTE;
        else this.content = 'values';
      } else if (byte === delimiter) {
        this.cells += 1;
        this.state = START;
      } else if (this.state !== PLAIN) {
        this.readEdge(byte);
      } else if (byte !== SPACE) {
        this.content = 'values';
        at = endOfPlainText(chunk, at, delimiter) - 1;
      }
    }
  }

  end(): void {
    if (this.state === QUOTED) this.refuse(this.line, 'a quote opens in this row and never closes');
    if (this.state !== START || this.cells > 1) this.endLine(this.chunk.length);
  }

  bytes(): Buffer {
    const last = this.chunk.subarray(this.from, this.to);
    return this.earlier.length > 0 ? Buffer.concat([...this.earlier, last]) : last;
  }

  /** A byte at the start of a cell, or after a quote that may have closed it. */
  private readEdge(byte: number | undefined): void {
    const opening = this.state === START || this.state === AFTER_SPACE;
    if (opening && byte !== SPACE && byte !== QUOTE) {
      this.state = PLAIN;
      this.content = 'values';
    } else if (opening) {
      this.state = byte === QUOTE ? QUOTED : this.state === START ? AFTER_SPACE : PLAIN;
      if (this.content === 'nothing') this.content = 'spaces';
    } else if (byte === QUOTE && this.state === AFTER_QUOTE) {
      this.state = QUOTED;
      this.content = 'values';
    } else if (byte === SPACE) {
      this.state = CLOSED;
    } else {
      this.refuse(this.currentLine, 'text follows the quote that closes a cell');
    }
  }

  private endLine(at: number): void {
    this.currentLine += 1;
    if (this.state === QUOTED) return;
    if (this.earlier.length > 0) this.refuseLongRow(at - this.from);
    this.to = at;
    this.visit(this);
    if (this.earlier.length > 0) this.earlier = [];
    this.line = this.currentLine;
    this.state = START;
    this.cells = 1;
    this.content = 'nothing';
  }

  private refuseLongRow(inThisChunk: number): void {
    if (this.earlier.reduce((bytes, { length }) => bytes + length, inThisChunk) <= LONGEST_ROW_BYTES) return;
    if (this.state === QUOTED)
      this.refuse(this.line, `a quote opens in this row and is still open after ${LONGEST_ROW}`);
    throw fault(
      'file',
      `${this.file}, line ${this.line}: the row is longer than ${LONGEST_ROW}, which is the limit.`,
    );
  }

  private refuse(line: number, cause: string): never {
    throw fault('file', `${this.file}, line ${line}: ${cause}.`, {
      hint: 'Put quotes around the whole cell, and write a quote inside it twice ("").',
    });
  }
}

/** Most bytes are here, so they get a loop of their own. */
function endOfPlainText(chunk: Buffer, from: number, delimiter: number): number {
  for (let at = from; at < chunk.length; at += 1) {
    const byte = chunk[at];
    if (byte === delimiter || byte === LF || byte === CR) return at;
  }
  return chunk.length;
}
