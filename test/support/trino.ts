import { serverUrl } from './servers.js';

export const TRINO = serverUrl('trino');

/** Asks the server directly, with none of our code in between. */
export async function fetchJson(url, options = {}) {
  const target = new URL(url, `http://${new URL(TRINO).host}`);
  const headers = { 'X-Trino-User': 'tester', 'X-Trino-Catalog': 'memory' };
  return (await fetch(target, { ...options, headers })).json();
}

export async function ask(sql) {
  const rows = [];
  let page = await fetchJson('/v1/statement', { method: 'POST', body: sql });
  while (page.nextUri) {
    page = await fetchJson(page.nextUri);
    rows.push(...(page.data ?? []));
  }
  if (page.error) throw new Error(page.error.message);
  return rows;
}
