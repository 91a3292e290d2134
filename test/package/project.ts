import { cpSync } from 'node:fs';
import { folderWith } from '../config/folder.js';

/** Soon after the last time in the project's files. */
export const NOW = '2020-10-20T12:00:00Z';

/** A copy of `project`, with more files, for one test. */
export function project(files = {}): string {
  const folder = folderWith(files);
  cpSync(new URL('project', import.meta.url), folder, { recursive: true });
  return folder;
}
