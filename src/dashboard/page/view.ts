// What the viewer has chosen. It lives in the URL's hash, so that a link shows the same.
import { useCallback, useEffect, useState } from 'preact/hooks';
import { type Item, stateOf } from '../model.js';

export const FACETS = {
  status: stateOf,
  tier: ({ tier }: Item) => tier ?? 'none',
  kind: ({ kind }: Item) => kind,
  owner: ({ owner }: Item) => owner ?? '(none)',
};

export type Facet = keyof typeof FACETS;

const FACET_NAMES = Object.keys(FACETS) as Facet[];

export type Change = (edit: (view: URLSearchParams) => void) => void;

const current = () => new URLSearchParams(location.hash.slice(1));

/** Its keys are `q`, the facets, and `open` for each open item. */
export function useView(): [URLSearchParams, Change] {
  const [view, setView] = useState(current);
  useEffect(() => addEventListener('hashchange', () => setView(current())), []);
  const change = useCallback<Change>((edit) => {
    const edited = current();
    edit(edited);
    const kept = new URLSearchParams([...edited].filter(([, value]) => value !== ''));
    history.replaceState(null, '', `#${kept}`);
    setView(kept);
  }, []);
  return [view, change];
}

export const isFiltered = (view: URLSearchParams) => ['q', ...FACET_NAMES].some((key) => view.has(key));

export function clearFilters(view: URLSearchParams): void {
  for (const key of ['q', ...FACET_NAMES]) view.delete(key);
}

export function chosen(items: readonly Item[], view: URLSearchParams): Item[] {
  const words = (view.get('q') ?? '').toLowerCase().split(/\s+/);
  const facets = FACET_NAMES.filter((facet) => view.get(facet));
  return items.filter((item) => {
    const text = [item.name, item.owner, item.database, item.message, item.place].join(' ').toLowerCase();
    return (
      words.every((word) => text.includes(word)) &&
      facets.every((facet) => FACETS[facet](item) === view.get(facet))
    );
  });
}
