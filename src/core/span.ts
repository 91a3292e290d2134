/** Lines and columns count from 1; the offset counts UTF-16 units from 0. */
export interface Position {
  readonly line: number;
  readonly column: number;
  readonly offset: number;
}

/** `end` is just past the last character. */
export interface Span {
  readonly start: Position;
  readonly end: Position;
}

/** A text to run, and the file that it came from. */
export interface Source {
  readonly text: string;
  readonly file?: string;
}

export function pointAt(text: string, offset: number): Span {
  let [line, lineStart] = [1, 0];
  for (const { 0: end, index } of text.slice(0, offset).matchAll(/\r\n?|\n/g))
    [line, lineStart] = [line + 1, index + end.length];
  const start = { line, column: offset - lineStart + 1, offset };
  return { start, end: start };
}
