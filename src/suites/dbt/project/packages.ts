import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TEXT } from '../../../config/values.js';
import { YamlFile } from '../../../config/yaml-file.js';
import { fault } from '../../../core/diagnostic.js';
import { attempt } from './findings.js';
import { isMapping } from './kinds.js';
import { type Render, renderer, type Surroundings, type Vars } from './templates.js';
import { Value, type Warn } from './value.js';
import { readYaml, shownPath } from './yaml.js';

const PROJECT_FILE = 'dbt_project.yml';

/** Stands in for the file where there is none. */
const NO_PROJECT = 'name: dmf';

export interface Location {
  readonly folder: string;
  readonly file: YamlFile;
  /** The folder or file that holds the sources, where there is no project. */
  readonly lone?: string;
}

/** The user's own project, or one that it has installed. */
export interface Package {
  readonly name: string;
  readonly folder: string;
  /** Its dbt_project.yml. */
  readonly settings: Value;
  /** For its sources. */
  readonly render: Render;
}

export function locateProject(projectDir: string | undefined): Location {
  const start = resolve(projectDir ?? '.');
  const found = statSync(start, { throwIfNoEntry: false });
  if (!found) throw fault('usage', `There is no folder or file ${shownPath(start)}`);
  const folder = found.isFile() ? dirname(start) : start;
  const candidates = projectDir === undefined ? upFrom(start).map(projectFileIn) : [projectFileIn(start)];
  const path = start === projectFileIn(folder) ? start : candidates.find((each) => existsSync(each));
  if (path !== undefined) return { folder: dirname(path), file: readYaml(path) };
  return { folder, file: new YamlFile({ text: NO_PROJECT }), lone: start };
}

const projectFileIn = (folder: string) => join(folder, PROJECT_FILE);

function upFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** The user's project comes first. */
export function readPackages(
  location: Location,
  surroundings: Surroundings,
  warn: Warn,
): [Package, ...Package[]] {
  // As in dbt, dbt_project.yml sees the vars of the command line, and not its own.
  const render = renderer(surroundings);
  const own = new Value(location.file, render);
  const projectName = own.get('name').required(TEXT);

  function packageOf(folder: string, settings: Value): Package {
    const name = settings.get('name').required(TEXT);
    warnOfPasted(settings.get('vars'), warn);
    const vars = { ...varsFor(name, settings), ...varsFor(name, own), ...surroundings.vars };
    return { name, folder, settings, render: renderer({ ...surroundings, vars, projectName }) };
  }

  const installed = location.lone ? [] : installedFolders(location.folder, own, warn);
  return [
    packageOf(location.folder, own),
    ...installed.map((folder) => packageOf(folder, new Value(readYaml(projectFileIn(folder)), render))),
  ];
}

/** Only a warning, since most vars are for models. */
function warnOfPasted({ file, path, written }: Value, warn: Warn): void {
  const refusal = attempt(() => file.refusePasted(path, written));
  if (refusal) warn({ ...refusal.diagnostics[0], severity: 'warning' });
}

function varsFor(name: string, settings: Value): Vars {
  const vars = settings.get('vars').written;
  if (!isMapping(vars)) return {};
  return { ...vars, ...(isMapping(vars[name]) && vars[name]) };
}

function installedFolders(folder: string, settings: Value, warn: Warn): string[] {
  const home = resolve(folder, settings.get('packages-install-path').text ?? 'dbt_packages');
  const installed = (existsSync(home) ? readdirSync(home).sort() : [])
    .map((name) => join(home, name))
    .filter((each) => existsSync(projectFileIn(each)));

  for (const path of [join(folder, 'packages.yml'), join(folder, 'dependencies.yml')]) {
    const listed = existsSync(path) ? new Value(readYaml(path), String).get('packages') : undefined;
    if (!listed || listed.items.length <= installed.length) continue;
    const counts = `lists ${listed.items.length}, but ${shownPath(home)} holds ${installed.length}`;
    warn(listed.warning(`${counts}: the sources of the rest are not checked`, 'Run dbt deps.'));
  }
  return installed;
}
