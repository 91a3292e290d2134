import { useEffect, useRef } from 'preact/hooks';
import { type Item, type Overview, WORST_FIRST } from '../model.js';
import { Icon } from './icon.js';
import { type Change, FACETS, type Facet } from './view.js';
import { printable, STATE_NAMES } from './words.js';

interface Props {
  readonly view: URLSearchParams;
  readonly change: Change;
}

export function Filters({ overview: { items, summary }, view, change }: Props & { overview: Overview }) {
  const status = view.get('status');
  return (
    <search class="filters">
      <fieldset aria-label="Status">
        {WORST_FIRST.filter((state) => summary[state] > 0 || state === status).map((state) => (
          <button
            key={state}
            type="button"
            aria-pressed={state === status}
            onClick={() => change((edited) => edited.set('status', state === status ? '' : state))}
          >
            <Icon state={state} />
            {STATE_NAMES[state]} <b>{summary[state]}</b>
          </button>
        ))}
      </fieldset>
      <Search view={view} change={change} />
      {(['tier', 'kind', 'owner'] as const).map((facet) => (
        <Choice key={facet} facet={facet} items={items} view={view} change={change} />
      ))}
    </search>
  );
}

function Search({ view, change }: Props) {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === box.current) return;
      event.preventDefault();
      box.current?.focus();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  return (
    <input
      ref={box}
      type="search"
      aria-label="Search"
      aria-keyshortcuts="/"
      placeholder="Search ( / )"
      spellcheck={false}
      value={view.get('q') ?? ''}
      onInput={({ currentTarget }) => change((edited) => edited.set('q', currentTarget.value))}
    />
  );
}

function Choice({ facet, items, view, change }: Props & { facet: Facet; items: readonly Item[] }) {
  const picked = view.get(facet) ?? '';
  // A link may name what no item has any more, and the viewer has to see why the list is empty.
  const values = [...new Set([...items.map(FACETS[facet]), picked])].filter(Boolean).sort();
  return (
    <select
      aria-label={`Filter by ${facet}`}
      value={picked}
      onChange={({ currentTarget }) => change((edited) => edited.set(facet, currentTarget.value))}
    >
      <option value="">Any {facet}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {printable(value)}
        </option>
      ))}
    </select>
  );
}
