import { closest, distance } from 'fastest-levenshtein';

/** A hint that names the candidate nearest to a misspelt word, if one is near enough to be meant. */
export function didYouMean(word: string, among: readonly (string | { name: string })[]): string | undefined {
  const candidates = among.map((each) => (typeof each === 'string' ? each : each.name));
  if (candidates.length === 0) return undefined;
  const folded = candidates.map((candidate) => candidate.toLowerCase());
  const nearest = closest(word.toLowerCase(), folded);
  const tolerance = word.length < 4 ? 1 : word.length < 9 ? 2 : 3;
  if (distance(word.toLowerCase(), nearest) > tolerance) return undefined;
  return `Did you mean ${candidates[folded.indexOf(nearest)]}?`;
}
