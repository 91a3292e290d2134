// Where the page's data comes from: its server, or its own file.
import type { Glances, ItemHistory, Overview, Snapshot } from '../model.js';

export interface Reading {
  readonly overview?: Overview;
  readonly glances?: Glances;
  /** In milliseconds. Negative when the viewer's clock is behind that of a report. */
  readonly age?: () => number;
  /** Why the last request failed. */
  readonly fault?: string;
}

export interface Feed {
  /** Tells of whatever changes, for as long as the page is open. */
  watch(tell: (change: Reading) => void): void;
  history(id: string): Promise<ItemHistory | undefined>;
}

const STATUS_EVERY_MS = 5000;
const GLANCES_EVERY_MS = 60_000;
const PATIENCE_MS = 10_000;

export function embeddedFeed({ overview, glances, histories }: Snapshot): Feed {
  return {
    watch: (tell) => tell({ overview, glances, age: () => Date.now() - Date.parse(overview.generatedAt) }),
    history: async (id) => histories[id],
  };
}

export const liveFeed: Feed = {
  watch(tell) {
    const known: Known<Overview> = {};
    repeat(STATUS_EVERY_MS, async () => {
      try {
        const overview = await get('api/status', PATIENCE_MS, known);
        if (!Array.isArray(overview?.items)) throw new Error('Its answer is not a status.');
        tell({
          overview: { ...overview, generatedAt: known.confirmedAt ?? overview.generatedAt },
          age: stopwatch(),
          fault: undefined,
        });
      } catch (error) {
        tell({ fault: (error as Error).message });
      }
    });
    repeat(GLANCES_EVERY_MS, async () =>
      tell({ glances: await get<Glances>('api/trends', GLANCES_EVERY_MS).catch(() => undefined) }),
    );
  },
  history: (id) => get(`api/history?id=${encodeURIComponent(id)}`),
};

async function repeat(pause: number, work: () => Promise<void>): Promise<void> {
  await work();
  setTimeout(() => repeat(pause, work), pause);
}

/** The last answer to a request, which the server need not send again. */
interface Known<Body> {
  body?: Body;
  tag?: string | null;
  /** When the server last said that it still holds. */
  confirmedAt?: string | null;
}

/** Undefined when the server has no such thing. */
async function get<Body>(
  path: string,
  patience = PATIENCE_MS,
  known: Known<Body> = {},
): Promise<Body | undefined> {
  // A browser refuses a relative URL on a page whose own address holds a password.
  const url = new URL(path, location.origin + location.pathname);
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), patience);
  let status = 0;
  try {
    const headers = known.tag ? { 'If-None-Match': known.tag } : undefined;
    const response = await fetch(url, { cache: 'no-store', headers, signal: controller.signal });
    ({ status } = response);
    if (response.ok) Object.assign(known, { body: await response.json(), tag: response.headers.get('ETag') });
    known.confirmedAt = status === 304 ? response.headers.get('X-Generated-At') : null;
    if (response.ok || status === 304) return known.body;
  } catch {
    throw new Error(
      status && !controller.signal.aborted ? 'Its answer cannot be read.' : 'It does not answer.',
    );
  } finally {
    clearTimeout(timer);
  }
  if (status === 404) return undefined;
  throw new Error(`It answers with HTTP ${status}.${status === 401 ? ' Reload the page to sign in.' : ''}`);
}

/** Owes nothing to the server's clock. The steady clock may stop while a laptop sleeps, and the other can be set back. */
function stopwatch(): () => number {
  const [steady, wall] = [performance.now(), Date.now()];
  return () => Math.max(performance.now() - steady, Date.now() - wall);
}
