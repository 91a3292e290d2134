import { type Comment, endsItsLine, type Gap } from '../lexer/comments.js';
import type { Piece } from './pieces.js';

const WIDTH = 100;

/** Writes the lines of a formatted file from left to right. */
export class LineWriter {
  private readonly lines: string[] = [];
  private line = '';
  /** The indentation of the latest line break. Wrapped lines are indented further. */
  private steps = 0;
  private hasWrapped = false;
  /** Only another comment may follow a comment that starts its line, and nothing may follow a `--` comment. */
  private lastComment: 'own line' | 'to the end' | undefined;
  private needsBlankLine = false;

  /** `width` is that of the piece and of all that has to stay on its line. */
  write({ text, before }: Piece, { comments, linesAfter }: Gap, width: number, next?: Piece): void {
    const isBreak = typeof before === 'object';
    // A comma that a comment has pushed to the next line leads that line.
    const leads = text === ',' ? next?.before : before;
    const steps = typeof leads === 'object' ? leads.steps : this.steps + (text === ';' ? 0 : 2);
    for (const comment of comments) this.comment(comment, steps);

    const isForced = this.lastComment !== undefined || this.overflows(before, width);
    const isDue = isBreak && !before.isOptional && this.line.trim() !== ',';
    if (isForced || isDue) {
      this.startLine(text === ';' ? 0 : steps, linesAfter > 1 && (isDue || this.lastComment !== undefined));
      this.hasWrapped = typeof leads !== 'object';
      if (!this.hasWrapped) this.steps = steps;
    } else if (before !== 'nothing' || (comments.length > 0 && !/^[,;)]$/.test(text))) this.line += ' ';
    this.line += text;
  }

  /** Puts a blank line before the next line that starts. */
  separate(): void {
    this.needsBlankLine = true;
  }

  finish({ comments }: Gap): string[] {
    for (const comment of comments) this.comment(comment, 0);
    this.startLine(0, false);
    return this.lines.at(-1) === '' ? this.lines.slice(0, -1) : this.lines;
  }

  private overflows(before: Piece['before'], width: number): boolean {
    const isTooLong = this.line.length + 1 + width > WIDTH;
    if (typeof before !== 'object') return before === 'wrap' && isTooLong;
    return before.isOptional === true && (isTooLong || this.hasWrapped);
  }

  private comment(comment: Comment, steps: number): void {
    const startsLine = comment.linesBefore > 0 || this.line === '' || this.lastComment === 'to the end';
    if (startsLine) this.startLine(steps, comment.linesBefore > 1);
    this.line += startsLine ? comment.text : ` ${comment.text}`;
    if (endsItsLine(comment)) this.lastComment = 'to the end';
    else if (startsLine) this.lastComment = 'own line';
  }

  private startLine(steps: number, afterBlankLine: boolean): void {
    if (this.line !== '') this.lines.push(this.line, ...(afterBlankLine || this.needsBlankLine ? [''] : []));
    this.line = '  '.repeat(steps);
    this.lastComment = undefined;
    this.needsBlankLine = false;
  }
}
