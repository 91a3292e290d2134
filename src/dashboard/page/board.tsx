import { useLayoutEffect, useMemo } from 'preact/hooks';
import { type Glances, type Item, type Overview, type State, stateOf } from '../model.js';
import { Detail } from './detail.js';
import type { Feed } from './feed.js';
import { Filters } from './filters.js';
import { COLUMNS, Row } from './row.js';
import { chosen, clearFilters, isFiltered, useView } from './view.js';
import { TIERS, tierName, whenIn } from './words.js';

/** Tiers are grouped within these, so that no trouble lies below a row that is better off. */
const BANDS: [string, State[]][] = [
  ['Needs attention', ['fail', 'error', 'overdue']],
  ['Warnings', ['warn']],
  ['No trouble found', ['pass', 'measured']],
];

function groupsOf(items: readonly Item[]) {
  const groups = BANDS.flatMap(([band, states]) =>
    TIERS.map((tier) => ({
      band,
      tier: tierName(tier),
      members: items.filter((item) => item.tier === tier && states.includes(stateOf(item))),
    })),
  );
  return groups.filter(({ members }) => members.length > 0);
}

export function Board({ overview, glances, feed }: { overview: Overview; glances?: Glances; feed: Feed }) {
  const [view, change] = useView();
  const when = useMemo(() => whenIn(overview), [overview]);
  useKeptFocus();
  if (overview.items.length === 0) return <Empty isLive={overview.isLive} />;

  const items = chosen(overview.items, view);
  const open = view.getAll('open');
  const toggle = (id: string) =>
    change((edited) => (edited.has('open', id) ? edited.delete('open', id) : edited.append('open', id)));
  return (
    <>
      <Filters overview={overview} view={view} change={change} />
      <p class="filtered" role="status">
        {isFiltered(view) && (
          <>
            {items.length === 0 ? 'Nothing matches.' : `Showing ${items.length} of ${overview.items.length}.`}{' '}
            <button type="button" onClick={() => change(clearFilters)}>
              Clear filters
            </button>
          </>
        )}
      </p>
      <div class="board" hidden={items.length === 0}>
        <div class="columns" aria-hidden="true">
          {Object.entries(COLUMNS).map(([key, name]) => (
            <span key={key} class={key}>
              {name}
            </span>
          ))}
        </div>
        {/* One flat list: a row that changes its group is then moved, and not made anew. */}
        {groupsOf(items).flatMap(({ band, tier, members }) => [
          <h2 key={band + tier}>
            {band}{' '}
            <span>
              · {tier} · {members.length}
            </span>
          </h2>,
          ...members.map((item) => (
            <article key={item.id + item.database} class={`item ${stateOf(item)}`}>
              <Row
                item={item}
                glance={glances?.[item.id]}
                when={when}
                isOpen={open.includes(item.id)}
                toggle={toggle}
              />
              {open.includes(item.id) && <Detail item={item} feed={feed} />}
            </article>
          )),
        ])}
      </div>
    </>
  );
}

/** Some browsers take the focus from an element that is moved. */
function useKeptFocus(): void {
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused instanceof HTMLElement && document.activeElement === document.body)
      focused.focus({ preventScroll: true });
  });
}

function Empty({ isLive }: { isLive: boolean }) {
  return (
    <div class="empty">
      <p>
        <b>There are no results, so nothing is known about your data.</b>
      </p>
      {isLive ? (
        <p>
          They appear here as the first jobs end. If none do, see that <code>dmf.yml</code> has checks, dbt or
          pipelines.
        </p>
      ) : (
        <p>
          Run <code>dmf run</code>, <code>dmf source freshness</code> or <code>dmf pipelines</code>, then
          write this report again.
        </p>
      )}
    </div>
  );
}
