import { glancesOf, historyOf, livePage } from '../../dashboard/index.js';
import type { Store } from '../../store/sqlite/index.js';
import type { Monitor } from '../monitor.js';
import { metricsOf } from './prometheus.js';

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly headers: Readonly<Record<string, string>>;
}

type Route = (query: URLSearchParams) => Answer | Promise<Answer>;

export type Routes = ReadonlyMap<string, Route>;

export const plain = (status: number, text: string, headers = {}): Answer => ({
  status,
  body: `${text}\n`,
  headers: { 'Content-Type': 'text/plain; charset=utf-8', ...headers },
});

const ok = (type: string, body: string, headers = {}): Answer => ({
  status: 200,
  body,
  headers: { 'Content-Type': `${type}; charset=utf-8`, ...headers },
});

const json = (value: unknown) =>
  value === undefined ? plain(404, 'Nothing has this id.') : ok('application/json', JSON.stringify(value));

export function routesOf(monitor: Monitor, store: Store): Routes {
  const { html, contentSecurityPolicy } = livePage();
  return new Map<string, Route>(
    Object.entries({
      '/': () => ok('text/html', html, { 'Content-Security-Policy': contentSecurityPolicy }),
      '/api/status': () => json(monitor.overview()),
      '/api/history': (query: URLSearchParams) => json(historyOf(store, query.get('id') ?? '', Date.now())),
      '/api/trends': () => glancesOf(store, Date.now()).then(json),
      '/metrics': () => ok('text/plain; version=0.0.4', metricsOf(monitor.overview())),
      '/healthz': () => {
        const ailments = monitor.ailments();
        return ailments.length === 0 ? plain(200, 'ok') : plain(503, ailments.join('\n'));
      },
    }),
  );
}
