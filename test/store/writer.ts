// writer STORE RUNS SERIES: says that it is ready, waits for its input to end, then prints a line for each finished run.
import { readFileSync, writeSync } from 'node:fs';
import { record } from '../../src/store/latest.js';
import { withStore } from '../../src/store/open.js';

const [path = '', runs, series] = process.argv.slice(2);
const observations = Array.from({ length: Number(series) }, (_, index) => ({
  series: `s${index}`,
  kind: 'check' as const,
  name: `s${index}`,
  database: 'duckdb::memory:',
  unit: null,
  status: 'pass' as const,
  value: index,
  exactValue: null,
  ratio: null,
  message: 'x'.repeat(300),
  details: {},
}));

async function write() {
  const batch = { at: Date.parse('2026-10-20T12:00:00Z'), results: observations };
  for (let run = 0; run < Number(runs); run += 1) {
    await withStore(path, (store) => store.update((state) => record(state, batch)));
    writeSync(1, 'stored\n');
  }
}

writeSync(1, 'ready\n');
readFileSync(0);
void write();
