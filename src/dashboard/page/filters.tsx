import { useEffect, useRef } from 'preact/hooks';
import { type Item, type Overview, WORST_FIRST } from '../model.js';
import { Icon } from './icon.js';
import { type EditView, FILTERS, type Filter } from './view.js';
import { printable, STATUS_NAMES } from './words.js';

interface Props {
  readonly view: URLSearchParams;
  readonly change: EditView;
}

export function Filters({ overview: { items, summary }, view, change }: Props & { overview: Overview }) {
  const picked = view.get('status');
  return (
    <search class="filters">
      <fieldset aria-label="Status">
        {WORST_FIRST.filter((status) => summary[status] > 0 || status === picked).map((status) => (
          <button
            key={status}
            type="button"
            aria-pressed={status === picked}
            onClick={() => change((edited) => edited.set('status', status === picked ? '' : status))}
          >
            <Icon status={status} />
            {STATUS_NAMES[status]} <b>{summary[status]}</b>
          </button>
        ))}
      </fieldset>
      <Search view={view} change={change} />
      {(['tier', 'kind', 'owner'] as const).map((filter) => (
        <Select key={filter} filter={filter} items={items} view={view} change={change} />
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

function Select({ filter, items, view, change }: Props & { filter: Filter; items: readonly Item[] }) {
  const picked = view.get(filter) ?? '';
  // A link may name what no item has any more, and the viewer has to see why the list is empty.
  const values = [...new Set([...items.map(FILTERS[filter]), picked])].filter(Boolean).sort();
  return (
    <select
      aria-label={`Filter by ${filter}`}
      value={picked}
      onChange={({ currentTarget }) => change((edited) => edited.set(filter, currentTarget.value))}
    >
      <option value="">Any {filter}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {printable(value)}
        </option>
      ))}
    </select>
  );
}
