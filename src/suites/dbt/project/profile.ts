import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type DmfError, fault } from '../../../core/diagnostic.js';
import { didYouMean } from '../../../core/suggest.js';
import { dbtAdapterFor } from '../../../dialects/dbt-adapters.js';
import type { ProjectOptions } from './index.js';
import { renderer, type Vars } from './templates.js';
import { DbtValue } from './value.js';
import { PROFILES_YAML, readYaml, shownPath } from './yaml.js';

/** The chosen target of a profile. */
export interface Profile {
  readonly name: string;
  readonly targetName: string;
  readonly output: DbtValue;
}

/** Returns the profile, or the error that says why there is none, for a caller that needs one to throw. */
export function findProfile(
  folder: string,
  named: DbtValue,
  vars: Vars,
  options: ProjectOptions,
): Profile | DmfError {
  const { env, profilesDir } = options;
  const folders = profilesDir ? [profilesDir] : ['.', join(env.HOME ?? homedir(), '.dbt'), folder];
  const paths = [...new Set(folders.map((each) => resolve(each, 'profiles.yml')))];
  const name = options.profile ?? named.text;
  if (name === undefined)
    return fault('config', 'No profile is named', {
      hint: 'Name a database with --db, or a profile with --profile.',
    });

  const place = options.profile === undefined ? named.place : {};
  const path = paths.find((each) => existsSync(each));
  if (path === undefined) {
    const missing = paths.map(shownPath).join(' or ');
    const hint = 'Name the folder of profiles.yml with --profiles-dir, or a database with --db.';
    return fault('config', `The profile ${name} was not found: there is no ${missing}`, { ...place, hint });
  }

  const profiles = new DbtValue(readYaml(path, PROFILES_YAML), renderer({ env, vars, isProfile: true }));
  const profile = profiles.get(name);
  if (!profile.isSet) {
    const hint = choices(name, profiles.keys);
    return fault('config', `There is no profile ${name} in ${shownPath(path)}`, { ...place, hint });
  }

  const targetName = options.target ?? profile.get('target').text ?? 'default';
  const outputs = profile.get('outputs');
  const output = outputs.get(targetName);
  if (output.isSet) return { name, targetName, output };
  throw fault('config', `The profile ${name} has no target ${targetName}`, {
    ...outputs.file.placeOf(outputs.path, 'key'),
    hint: choices(targetName, outputs.keys),
  });
}

function choices(wanted: string, names: readonly string[]): string {
  return didYouMean(wanted, names) ?? `It has ${names.join(', ') || 'none'}.`;
}

const adapterOf = (output: DbtValue) => dbtAdapterFor(output.get('type').text);

export function databaseOf({ output }: Profile): string | undefined {
  return output.get('database', 'dbname', 'catalog').text ?? adapterOf(output)?.defaultDatabase?.(output);
}

const text =
  (key: string, ...aliases: string[]) =>
  ({ output }: Profile) =>
    output.get(key, ...aliases).text;

/** The keys of `target` in a template. No password is among them. */
const TARGET: Readonly<Record<string, (profile: Profile) => unknown>> = {
  name: ({ targetName }) => targetName,
  target_name: ({ targetName }) => targetName,
  profile_name: ({ name }) => name,
  type: text('type'),
  database: databaseOf,
  dbname: databaseOf,
  catalog: databaseOf,
  schema: ({ output }) => output.get('schema').text ?? adapterOf(output)?.defaultSchema,
  host: text('host', 'server'),
  server: text('server', 'host'),
  user: text('user', 'username'),
  role: text('role'),
  path: text('path'),
  warehouse: text('warehouse'),
  port: (profile) => Number(text('port')(profile)) || undefined,
  threads: (profile) => Number(text('threads')(profile) ?? 1),
};

/** Renders only the keys that a template names, so that a variable which another key needs may be unset. */
export function targetFor(template: string, profile: Profile | DmfError, { target }: ProjectOptions): Vars {
  const words = new Set(template.match(/\w+/g));
  const named = Object.entries(TARGET).filter(([key]) => words.has(key));
  if (!(profile instanceof Error))
    return Object.fromEntries(named.map(([key, read]) => [key, read(profile)]));
  if (target !== undefined && !/\btarget\b(?!\.name\b)/.test(template)) return { name: target };
  throw fault('config', `The template uses target, which comes from a profile. ${profile.message}`, {
    hint: 'Name one with --profile and --profiles-dir. For target.name alone, --target is enough.',
  });
}
