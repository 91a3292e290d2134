import { useLayoutEffect, useMemo } from 'preact/hooks';
import { type Item, type Overview, type ShownStatus, shownStatusOf, type TrendSummaries } from '../model.js';
import { Detail } from './detail.js';
import { Filters } from './filters.js';
import type { Loader } from './loader.js';
import { COLUMNS, Row } from './row.js';
import { clearFilters, filterItems, isFiltered, useView } from './view.js';
import { TIERS, tierName, timeFormatOf } from './words.js';

/** Tiers are grouped within these sections, so that no row comes before one of a worse section. */
const SECTIONS: [string, ShownStatus[]][] = [
  ['Needs attention', ['fail', 'error', 'overdue']],
  ['Warnings', ['warn']],
  ['No trouble found', ['pass', 'measured']],
];

function groupsOf(items: readonly Item[]) {
  const groups = SECTIONS.flatMap(([section, statuses]) =>
    TIERS.map((tier) => ({
      section,
      tier: tierName(tier),
      members: items.filter((item) => item.tier === tier && statuses.includes(shownStatusOf(item))),
    })),
  );
  return groups.filter(({ members }) => members.length > 0);
}

export function List({
  overview,
  trends,
  loader,
}: {
  overview: Overview;
  trends?: TrendSummaries;
  loader: Loader;
}) {
  const [view, change] = useView();
  const formatTime = useMemo(() => timeFormatOf(overview), [overview]);
  useKeptFocus();
  if (overview.items.length === 0) return <Empty isLive={overview.isLive} />;

  const items = filterItems(overview.items, view);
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
      <div class="list" hidden={items.length === 0}>
        <div class="columns" aria-hidden="true">
          {Object.entries(COLUMNS).map(([key, name]) => (
            <span key={key} class={key}>
              {name}
            </span>
          ))}
        </div>
        {/* One flat list: a row that changes its group is then moved, and not made anew. */}
        {groupsOf(items).flatMap(({ section, tier, members }) => [
          <h2 key={section + tier}>
            {section}{' '}
            <span>
              · {tier} · {members.length}
            </span>
          </h2>,
          ...members.map((item) => (
            <article key={item.id + item.database} class={`item ${shownStatusOf(item)}`}>
              <Row
                item={item}
                trend={trends?.[item.id]}
                formatTime={formatTime}
                isOpen={open.includes(item.id)}
                toggle={toggle}
              />
              {open.includes(item.id) && <Detail item={item} loader={loader} />}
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
