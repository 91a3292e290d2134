import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { Board } from './board.js';
import type { Feed, Reading } from './feed.js';
import { Icon } from './icon.js';
import { Jobs, Notices } from './monitor.js';
import { Tiers } from './tiers.js';
import { verdictOf } from './verdict.js';
import { fullTimeText, span } from './words.js';

export function App({ feed }: { feed: Feed }) {
  const [reading, setReading] = useState<Reading>({});
  const [, tick] = useState(0);
  useLayoutEffect(() => feed.watch((change) => setReading((last) => ({ ...last, ...change }))), [feed]);
  useEffect(() => void setInterval(() => tick(Date.now()), 1000), []);

  const { overview, glances } = reading;
  const age = reading.age?.() ?? 0;
  const { tone, title, detail, isInDoubt } = verdictOf(reading, age);
  useEffect(() => {
    document.title = `${title} · dmf`;
  }, [title]);

  // The clock ticks every second, and these are too large to be drawn again each time.
  const tiers = useMemo(() => overview && <Tiers items={overview.items} />, [overview]);
  const board = useMemo(
    () => overview && <Board overview={overview} glances={glances} feed={feed} />,
    [overview, glances, feed],
  );

  return (
    <div class={isInDoubt ? 'page in-doubt' : 'page'}>
      <header class="masthead">
        <span class="brand">dmf</span>
        {overview?.isDemo && <strong class="demo">Demo: generated data</strong>}
        {overview && (
          <p class="age">
            {overview.isLive ? 'Updated ' : `Report of ${fullTimeText(overview.generatedAt)}`}
            {overview.isLive ? `${span(age)} ago` : age >= 0 && ` · ${span(age)} old`}
          </p>
        )}
      </header>
      <main>
        <section class={`headline ${tone}`}>
          <div class="verdict">
            <h1 aria-live="polite">
              <Icon state={tone} />
              {title}
            </h1>
            {detail && <p>{detail}</p>}
          </div>
          {tiers}
        </section>
        {overview && <Notices overview={overview} />}
        {board}
        {overview && <Jobs overview={overview} />}
      </main>
    </div>
  );
}
