import { ISO_CLOCK, ISO_OFFSET } from './spellings.js';

/** A way to write values that is so plain that a bare cast reads them. */
export interface Shape {
  readonly pattern: string;
  /** The type that inference would find. Without one, the values stay text and left to it. */
  readonly type?: string;
}

/** Not `0000-00-00`, which some databases write for no date. */
const DATE = '\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\\d|3[01])';

const integer = (digits: number) => `0|-?[1-9]\\d{0,${digits - 1}}`;

function decimal(scale: number): Shape {
  const fraction = `\\.\\d{1,${scale}}`;
  const pattern = `(?:${integer(10)})(?:${fraction})?|-0${fraction}`;
  // In `1.234` the point may mark thousands.
  return { pattern, type: scale === 3 ? undefined : `DECIMAL(18, ${scale})` };
}

/** Narrowest first. A shape that takes over from another must hold all the values that the other does. */
const SHAPES = [
  { pattern: '' },
  { pattern: integer(10), type: 'BIGINT' },
  ...[1, 2, 3, 4, 5, 6, 7, 8].map(decimal),
  { pattern: integer(18), type: 'BIGINT' },
  { pattern: DATE, type: 'DATE' },
  { pattern: `${DATE}(?:${ISO_CLOCK})?`, type: 'TIMESTAMP' },
  { pattern: `${DATE}${ISO_CLOCK}${ISO_OFFSET}`, type: 'TIMESTAMPTZ' },
  { pattern: '[Tt]rue|TRUE|[Ff]alse|FALSE', type: 'BOOLEAN' },
].map((shape: Shape) => ({ ...shape, whole: new RegExp(`^(?:${cellPattern(shape)})$`) }));

/** A value in quotes or without, or nothing. */
export function cellPattern({ pattern }: Shape): string {
  return pattern && `${pattern}|"(?:${pattern})"|`;
}

/** The narrowest shape of a column's cells so far. */
export class ColumnShape {
  private candidates = SHAPES;

  /** None, once only text will do. */
  get shape(): Shape | undefined {
    return this.candidates[0];
  }

  /** Takes a cell as the file has it, quotes and all. */
  widenFor(cell: string): void {
    if (this.candidates[0]?.whole.test(cell) === false)
      this.candidates = this.candidates.filter(({ whole }) => whole.test(cell));
  }
}
