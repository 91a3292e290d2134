import { COMMENT } from './tokens.js';

export interface Comment {
  readonly text: string;
  /** How many line ends stand between it and the token or comment before it. */
  readonly linesBefore: number;
}

/** The comments and line ends between two tokens. */
export interface Gap {
  readonly comments: readonly Comment[];
  readonly linesAfter: number;
}

const lineEndsIn = (text = '') => text.match(/\r\n?|\n/g)?.length ?? 0;

export function readGap(text: string): Gap {
  const blanks = text.split(COMMENT);
  const comments = [...text.matchAll(new RegExp(COMMENT, 'g'))].map(([comment], index) => ({
    text: comment.trimEnd(),
    linesBefore: lineEndsIn(blanks[index]),
  }));
  return { comments, linesAfter: lineEndsIn(blanks.at(-1)) };
}

export const endsItsLine = ({ text }: Comment): boolean => !text.startsWith('/*');

const LEADING_GAP = new RegExp(`\\s+|${COMMENT.source}`, 'gy');

/** The first word after any comments, in upper case. */
export const firstWord = (text: string): string =>
  /\w*/.exec(text.replace(LEADING_GAP, ''))?.[0].toUpperCase() ?? '';
