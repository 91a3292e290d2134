import fc from 'fast-check';

// Text that means something to one of the languages that it passes through.

const QUOTES = [...'\'"`‘’“”[]', "''", '""', "\\'", "N'", "E'"];
const SQL = [...'\\;?%_!#.,()*^$|+-&{}', '$1', '$$', ':a', '@a', '--', '/*', '*/', '//', '\\\n', 'outfile'];
const MARKUP = [...'<>~', ']]>', '<b>', '</script>', '<!--', '&amp;', '$&', 'www.a.example', 'a@b.example'];
const CONTROLS = [...'\0\b\t\n\v\r\x1a\x1b\x7f\x85\x9b', '\r\n', '\x1b[2J'];
const INVISIBLE = [...' \u00a0\u061c\u200d\u200f\u2028\u202e\u2066\ufeff'];
const SCRIPTS = [...'aAé東한אبЖßİıΣς😀😁𐐀', 'e\u0301', 'ΟΔΟΣ'];

export const PIECES = [...QUOTES, ...SQL, ...MARKUP, ...CONTROLS, ...INVISIBLE, ...SCRIPTS];

/** Names that our own SQL uses, or that JavaScript's objects treat apart. */
export const TAKEN_NAMES = 'c1 c2 g1 t1 value copies pass query reference_keys __proto__ 1 2'.split(' ');

export const textOf = (pieces, minLength = 1) =>
  fc.string({ unit: fc.constantFrom(...pieces), minLength, maxLength: 4 });

/** `DMF_TEST_ROUNDS=50` tries fifty times as much, and `DMF_TEST_SEED` other text. */
export const seeded = (runs) => ({
  seed: Number(process.env.DMF_TEST_SEED ?? 20261020),
  numRuns: runs * Number(process.env.DMF_TEST_ROUNDS ?? 1),
});

/** As Snowflake's reference spells a name and a string. */
export const name = (text) => `"${text.replaceAll('"', '""')}"`;
export const string = (text) => `'${text.replace(/['\\]/g, '\\$&')}'`;

const ESCAPES = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** What could drive a terminal, break a line or turn it round. */
export const UNSAFE = /[\p{Cc}\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

/** As the manual says that people are shown it. */
export const shown = (text) =>
  text.replace(UNSAFE, (each) => ESCAPES[each] ?? `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`);
