import { describe, expect, it } from 'vitest';
import { dmf } from '../cli/dmf.js';
import { folderWith } from './folder.js';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

const SAVED = {
  'UTF-8 with a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16 and CRLF': (text) => utf16(text.replaceAll('\n', '\r\n')),
  'Windows-1252 and CR': (text) => Buffer.from(text.replaceAll('\n', '\r').replaceAll('€', '\x80'), 'latin1'),
};

describe.each(Object.entries(SAVED))('files in %s', (_, save) => {
  it('give checks, from dmf.yml and stdin', async () => {
    const cwd = folderWith({ 'dmf.yml': save('tables:\n  # Prices\n  t: é€.csv\n'), 'é€.csv': 'a\né€\nx\n' });
    const input = save(
      "-- Euros\nALTER TABLE t -- t\n  ADD DATA METRIC FUNCTION ROW_COUNT ON () FILTER (a = 'é€');\n",
    );
    const { stdout } = await dmf(['run', '-', '--format', 'json', '--no-store'], { cwd, input });
    expect(JSON.parse(stdout).checks).toMatchObject([{ value: 1, location: { line: 3, column: 3 } }]);
  });

  it("give dbt's sources", async () => {
    const cwd = folderWith({
      'dbt_project.yml': save('name: p\nprofile: p\nvars:\n  t: é€\n'),
      'profiles.yml': save("p:\n  target: a\n  outputs:\n    a: {type: duckdb, path: ':memory:'}\n"),
      'models/s.yml': save(`sources:
- name: s
  loaded_at_field: at
  freshness: {warn_after: {count: 1, period: hour}}
  tables:
  - name: "{{ var('t') }}"
`),
    });
    const { stdout } = await dmf(['source', 'freshness', '--dry-run'], { cwd });
    expect(stdout).toMatch(/models\/s.yml:6:11[\s\S]*FROM "s"."é€"/);
  });
});
