import { call } from './build.js';
import type { Expr } from './tree.js';
import { BOOLEAN, FLOAT, TEXT } from './types.js';

const test = (op: 'matches' | 'fits' | 'finds') => (text: Expr, pattern: string) =>
  call(op, BOOLEAN, [text], `(?:${pattern})`);

export const matches = test('matches');
export const fits = test('fits');
export const finds = test('finds');

export const trimmed = (text: Expr, characters?: string): Expr => call('trim', TEXT, [text], characters);

/** The number that a text spells, with spaces around it or not; else NULL. */
export const numeralValue = (text: Expr): Expr => call('numeralValue', FLOAT, [trimmed(text)]);

/** Lets a pattern's capitals match small letters too. An engine's own flag would take ſ for S and the Kelvin sign for K. */
export function anyCase(pattern: string): string {
  return pattern.replace(/\[[^\]]*\]|[A-Z]/g, (token) => {
    const small = (token.match(/[A-Z](-[A-Z])?/g) ?? []).join('').toLowerCase();
    return token.startsWith('[') ? `${token.slice(0, -1)}${small}]` : `[${token}${small}]`;
  });
}

// Pieces of patterns that match only the days and times that exist.

const YEAR = '[0-9]{4}';
const LEAP_YEAR = '([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)';

/** A pattern for each kind of month. */
export type Months = Readonly<Record<'long' | 'short' | 'february', string>>;

/** `zero` is what stands before a single digit: `0`, or `0?` where it may be left out. */
type Zero = '0' | '0?';

export const monthNumbers = (zero: Zero): Months => ({
  long: `${zero}[13578]|1[02]`,
  short: `${zero}[469]|11`,
  february: `${zero}2`,
});

export function dates(
  { long, short, february }: Months,
  zero: Zero,
  layout: (year: string, month: string, day: string) => string,
): string {
  const forms = [
    layout(YEAR, `(${long}|${short}|${february})`, `(${zero}[1-9]|1[0-9]|2[0-8])`),
    layout(YEAR, `(${long}|${short})`, '(29|30)'),
    layout(YEAR, `(${long})`, '31'),
    layout(LEAP_YEAR, `(${february})`, '29'),
  ];
  return `(${forms.join('|')})`;
}

export const FRACTION = '([.][0-9]{1,9})?';
