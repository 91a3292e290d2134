import { withGaps } from '../../../../core/glob.js';

type Matcher = (text: string) => boolean;

const TOKENS = /\*+|\[!?[^\]]+\]|[\s\S]/g;

function sourceOf(token: string): string {
  if (token === '?') return '.';
  return token.length > 1 ? token.replace(/[\\^]/g, '\\$&').replace('[!', '[^') : token.replace(/\W/, '\\$&');
}

/** Matches names against `*`, `?` and `[a-z]`. Case counts, as in dbt. */
export function nameMatcher(pattern: string): Matcher {
  const pieces = [''];
  for (const [token] of pattern.matchAll(TOKENS))
    pieces.push(token.startsWith('*') ? '' : pieces.pop() + sourceOf(token));
  try {
    const expression = withGaps(pieces, '');
    return (text) => expression.test(text);
  } catch {
    // A range that runs backwards holds nothing.
    return () => false;
  }
}

/** Matches each part of a path as `nameMatcher` does. A `**` folder stands for any number of folders. */
export function pathMatcher(pattern: string): Matcher {
  const steps = pattern
    .split('/')
    .map((step, index, all) => (step === '**' && index < all.length - 1 ? undefined : nameMatcher(step)));
  return (path) => {
    const names = path.split('/');
    const places = [...names.keys()];
    // How many of the names the steps so far can stand for.
    let counts = [0];
    for (const matches of steps) {
      counts = matches
        ? places.filter((at) => counts.includes(at) && matches(names[at] ?? '')).map((at) => at + 1)
        : places.filter((at) => counts.some((count) => count <= at));
    }
    return counts.includes(names.length);
  };
}
