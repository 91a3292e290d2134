// Word processors, chats and web pages swap plain characters for ones that look the same.

export const CURLY_QUOTE = /[\u2018-\u201F]/;
export const ODD_SPACE = /(?! )\p{Zs}/u;
/** Zero-width characters, except the two joiners, which some scripts need. */
export const ZERO_WIDTH = /[\u00AD\u200B\u2060\uFEFF]/;

const LOOKALIKES: readonly (readonly [RegExp, string, string])[] = [
  [/[\u2018-\u201B]/, 'a curly quote', "Use a straight quote (')."],
  [/[\u201C-\u201F]/, 'a curly quote', 'Use a straight double quote (").'],
  [/[\u00A0\u2007\u202F]/, 'a no-break space', 'Replace it with an ordinary space.'],
  [ODD_SPACE, 'an unusual space', 'Replace it with an ordinary space.'],
  [ZERO_WIDTH, 'an invisible character', 'Delete it, or replace it with an ordinary space.'],
];

const ANY = new RegExp(LOOKALIKES.map(([{ source }]) => source).join('|'), 'u');

export interface Pasted {
  readonly index: number;
  /** Such as `a curly quote (U+201C)`. */
  readonly what: string;
  readonly remedy: string;
}

export const codePointOf = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** Finds the first lookalike character in a text. */
export function findPasted(text: string): Pasted | undefined {
  const index = text.search(ANY);
  const character = text.charAt(index);
  const found = LOOKALIKES.find(([pattern]) => pattern.test(character));
  return found && { index, what: `${found[1]} (${codePointOf(character)})`, remedy: found[2] };
}

/** A hint for an invalid text, if it holds a lookalike character that may be the cause. */
export function pastedHint(text: string): string | undefined {
  const found = findPasted(text);
  return found && `It holds ${found.what}. ${found.remedy}`;
}
