import { existsSync } from 'node:fs';
import { type LoadedSettings, loadSettings } from '../config/load.js';
import { readSources } from '../config/sources.js';
import { fault } from '../core/diagnostic.js';
import type { Source } from '../core/span.js';
import { DEFAULT_CONFIG, type Flags, splitPair } from './flags.js';

export const configFileOf = (flags: Flags) =>
  flags.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);

export function settingsFrom(flags: Flags): Promise<LoadedSettings> {
  const config = configFileOf(flags);
  return loadSettings({ ...flags, config, tables: flags.table?.map(splitPair) }, process.env);
}

/** The paths, then each `-e`. With neither, the config's `checks`. */
export async function anySourcesFrom(
  paths: readonly string[],
  { execute = [] }: Flags,
  settings: LoadedSettings,
): Promise<Source[]> {
  const given = paths.length + execute.length > 0;
  const files = await readSources(given ? paths : settings.checks());
  const typed = execute.map((text, index) => ({ text, file: index === 0 ? '<sql>' : `<sql ${index + 1}>` }));
  return [...files, ...typed];
}

export async function sourcesFrom(...given: Parameters<typeof anySourcesFrom>): Promise<Source[]> {
  const sources = await anySourcesFrom(...given);
  if (sources.length > 0) return sources;
  throw fault('nothing-to-run', 'There is nothing to run.', {
    hint: `Name a file or a folder, give -e SQL, or list checks in ${DEFAULT_CONFIG}.`,
  });
}
