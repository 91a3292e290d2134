import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Diagnostic, DmfError } from '../../../src/core/diagnostic.js';
import { type ProjectOptions, readProject } from '../../../src/suites/dbt/project/index.js';

export type Files = Record<string, string>;

export const PROJECT = 'name: port\nprofile: port\n';
export const HOURLY = '{warn_after: {count: 1, period: hour}}';

export const sourcesYaml = (name: string, ...tables: string[]) =>
  `sources:\n- name: ${name}\n  freshness: ${HOURLY}\n  tables:\n${tables.map((table) => `  - ${table}\n`).join('')}`;

/** Writes the files, and works in their folder until the test ends. */
export function enter(files: Files): string {
  const [before, folder] = [process.cwd(), realpathSync(mkdtempSync(join(tmpdir(), 'dmf-dbt-')))];
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export function readHere({ env, ...options }: Partial<ProjectOptions> = {}) {
  const defaults = { hasOwnDatabase: true, select: [], exclude: [] };
  return readProject({ ...defaults, ...options, env: { HOME: join(process.cwd(), 'home'), ...env } });
}

export function read(files: Files, options?: Partial<ProjectOptions>) {
  enter({ 'dbt_project.yml': PROJECT, ...files });
  return readHere(options);
}

export const labels = async (project: ReturnType<typeof read>) =>
  (await project).sources.map(({ label }) => label);

export const told = ({ file, span, message, hint }: Diagnostic) =>
  [file && `${file}:${span?.start.line}`, message, hint].filter(Boolean).join(' ');

export async function refusal(work: Promise<unknown>): Promise<string> {
  const error = await work.then(
    () => new Error('It was accepted'),
    (thrown: unknown) => thrown,
  );
  if (!(error instanceof DmfError)) throw error;
  return `${error.code}: ${error.diagnostics.map(told).join('\n')}`;
}
