import { type Document, isScalar, type Scalar, visit } from 'yaml';
import { CURLY_QUOTE, findPasted, ODD_SPACE, ZERO_WIDTH } from '../core/pasted.js';

// To YAML, a curly quote or a no-break space is a letter like any other, so it makes no syntax error.

const [quote, space, nothing] = [CURLY_QUOTE, ODD_SPACE, ZERO_WIDTH].map(({ source }) => source);

/** Matches a pasted character where it was surely meant as a quote, as white space, or as nothing. */
const IN_VALUE = new RegExp(`^${quote}|(?<=^-?|\\w:)${space}|${space}$|${nothing}`, 'u');

/** French puts a no-break space before a colon, and the key of a `meta` may be French. */
const IN_KEY = new RegExp(`^${quote}|(?<=^-?|\\w:)${space}|${nothing}`, 'u');

export const looksPasted = (text: string): boolean => IN_VALUE.test(text);

export interface PastedError {
  readonly offset: number;
  readonly message: string;
  readonly hint: string;
}

/** Finds a pasted character in an unquoted scalar. A quoted one is taken as intended. */
export function pastedIn(node: unknown, pattern = IN_VALUE): PastedError | undefined {
  if (!isScalar(node) || node.type !== 'PLAIN') return undefined;
  const { source = '', range }: Scalar = node;
  const index = source.search(pattern);
  const found = findPasted(source.charAt(index));
  if (!found) return undefined;
  return {
    offset: (range?.[0] ?? 0) + index,
    message: `Found ${found.what}, which YAML would take for part of the text`,
    hint: `${found.remedy} To keep it, put straight quotes around the text.`,
  };
}

/** Finds a pasted character in a key or its indentation, which could make the key be silently ignored. */
export function pastedInKeys(document: Document): PastedError | undefined {
  let pasted: PastedError | undefined;
  visit(document, {
    Pair(_, { key }) {
      pasted = pastedIn(key, IN_KEY);
      return pasted && visit.BREAK;
    },
  });
  return pasted;
}
