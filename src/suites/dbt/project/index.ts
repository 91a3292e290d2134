import type { Environment } from '../../../config/variables.js';
import { YamlFile } from '../../../config/yaml-file.js';
import { type Diagnostic, DmfError, fault } from '../../../core/diagnostic.js';
import { diagnosticWithoutSecrets } from '../secrets.js';
import type { SourceTable } from '../source.js';
import { connectionOf, type ProfileConnection, warnOfUnappliedKeys } from './adapters.js';
import { declarationsIn, uniqueIdOf } from './declarations.js';
import { filesOf, standaloneFiles } from './files.js';
import { attempt, DiagnosticSet } from './findings.js';
import type { ConfiguredTable } from './inheritance.js';
import { FLAG, isMapping } from './kinds.js';
import { locateProject, type Package, type ProjectLocation, readPackages } from './packages.js';
import { databaseOf, findProfile, targetFor } from './profile.js';
import { checkProjectConfig, projectConfigOf } from './project-config.js';
import { type SourceSelection, selectionOf } from './select/index.js';
import { matchesOf } from './select/terms.js';
import { type Defaults, sourceTableOf, uncheckableTable } from './source-table.js';
import { renderer, type Vars } from './templates.js';
import { DbtValue, warning } from './value.js';
import { DBT_YAML, shownPath } from './yaml.js';

export interface ProjectOptions {
  /** A project's folder, a folder of YAML files, or one such file. */
  readonly projectDir?: string;
  readonly profilesDir?: string;
  readonly profile?: string;
  readonly target?: string;
  /** The text of --vars, which is a YAML mapping. */
  readonly vars?: string;
  /** The caller names the database. A profile is then optional, but still gives `target` if it is there. */
  readonly hasOwnDatabase: boolean;
  readonly select: readonly string[];
  readonly exclude: readonly string[];
  readonly selector?: string;
  readonly env: Environment;
}

function commandLineVars({ vars = '' }: ProjectOptions): Vars {
  const file = new YamlFile({ file: '--vars', text: vars }, DBT_YAML);
  const data = file.data ?? {};
  file.refusePasted([], data);
  // With no space after its colon, {hours:4} is one key with no value, and a default would quietly apply.
  if (isMapping(data) && !Object.keys(data).some((key) => key.includes(':') && data[key] === null))
    return data;
  throw fault('usage', '--vars must be a YAML mapping', { hint: "For example, --vars '{hours: 4}'." });
}

export interface Project {
  readonly folder: string;
  /** dbt's output folder, relative to `folder`. */
  readonly targetPath: string;
  /** From `flags` in dbt_project.yml. */
  readonly warnError?: boolean;
  /** The connection that the profile describes. */
  connection(): ProfileConnection;
  /** The enabled and selected sources that have a complete threshold or an error. Never empty. */
  readonly sources: SourceTable[];
  /** Warnings and notices. */
  readonly diagnostics: Diagnostic[];
}

export async function readProject(options: ProjectOptions): Promise<Project> {
  const diagnostics = new DiagnosticSet();
  const show = (found: Diagnostic) => shown(found, options.env);
  function reporting<Result>(step: () => Result, warned?: DiagnosticSet): Result {
    const result = attempt(step);
    if (!(result instanceof DmfError)) return result;
    const [first, ...others] = result.diagnostics;
    throw new DmfError([show(first), ...[...others, ...(warned?.warnings ?? [])].map(show)]);
  }

  // A warning often tells why there is nothing to check.
  const project = reporting(() => read(options, diagnostics), diagnostics);
  return {
    ...project,
    connection: () => reporting(project.connection),
    sources: project.sources.map((source) =>
      source.fault ? { ...source, fault: show(source.fault) } : source,
    ),
    diagnostics: diagnostics.warnings.map(show),
  };
}

function shown(found: Diagnostic, env: Environment): Diagnostic {
  const code = found.code === 'unsupported' ? 'config' : found.code;
  return diagnosticWithoutSecrets({ ...found, code }, env);
}

function read(options: ProjectOptions, diagnostics: DiagnosticSet): Omit<Project, 'diagnostics'> {
  const { env, hasOwnDatabase } = options;
  const vars = commandLineVars(options);
  const location = locateProject(options.projectDir);
  const { folder, file } = location;
  const profile = findProfile(
    folder,
    new DbtValue(file, renderer({ env, vars })).get('profile'),
    vars,
    options,
  );
  const target = (template: string) => targetFor(template, profile, options);
  const packages = readPackages(location, { env, vars, target }, diagnostics.add);
  const [root] = packages;
  const tables = tablesIn(location, packages, diagnostics);

  function chosenProfile() {
    if (profile instanceof DmfError) throw profile;
    return profile;
  }

  if (!hasOwnDatabase) warnOfUnappliedKeys(chosenProfile().output, diagnostics.add);
  const database = hasOwnDatabase ? undefined : databaseOf(chosenProfile());
  const selection = selectionOf(options, root, tables, diagnostics);
  return {
    folder,
    targetPath: root.settings.get('target-path').text || 'target',
    warnError: warnErrorOf(root.settings.get('flags'), env, diagnostics),
    connection: () => connectionOf(chosenProfile().output, folder, env),
    sources: sourcesOf(tables, selection, { database, quoting: root.settings.get('quoting') }, diagnostics),
  };
}

/** Reads `warn_error`. `warn_error_options` is not applied, which gets a warning, since a job may rely on it to stop. */
function warnErrorOf(flags: DbtValue, env: Environment, { add }: DiagnosticSet): boolean | undefined {
  const hint = 'To fail on a source that warns, use --warn-error.';
  const choice = flags.get('warn_error_options');
  if (choice.get('error', 'include').oneOrMore.length > 0) add(choice.warning('is ignored', hint));
  for (const name of ['DBT_WARN_ERROR_OPTIONS', 'DBT_ENGINE_WARN_ERROR_OPTIONS'])
    if (env[name]) add(warning(`${name} is ignored`, { hint }));
  return flags.get('warn_error').as(FLAG);
}

function tablesIn(
  { folder, standalone }: ProjectLocation,
  packages: [Package, ...Package[]],
  diagnostics: DiagnosticSet,
): ConfiguredTable[] {
  const [root] = packages;
  const declared = declarationsIn(
    packages,
    (owner) => (standalone ? standaloneFiles(standalone) : filesOf(owner, diagnostics.add)),
    diagnostics,
  );
  diagnostics.throwFaults();
  checkProjectConfig(root, declared, diagnostics.add);
  if (declared.length > 0) return declared.map((each) => ({ ...each, project: projectConfigOf(each, root) }));
  const missing = standalone ? 'no dbt_project.yml and no source' : 'no source';
  throw fault('nothing-to-run', `There is ${missing} in ${shownPath(standalone ?? folder)}`, {
    hint: 'Name a dbt project, or a file that lists sources and their tables, with --project-dir.',
  });
}

function sourcesOf(
  tables: readonly ConfiguredTable[],
  { test, terms }: SourceSelection,
  defaults: Defaults,
  diagnostics: DiagnosticSet,
): SourceTable[] {
  const sources = tables.flatMap((table) =>
    diagnostics.gather(() => {
      const source = attempt(() =>
        test(table) ? sourceTableOf(table, defaults, diagnostics.add) : undefined,
      );
      if (!(source instanceof DmfError)) return source ? [source] : [];
      if (source.code === 'unsupported') return [uncheckableTable(table, source)];
      throw source;
    }),
  );
  diagnostics.throwFaults();

  const hint = 'A source is checked if it is enabled, and has warn_after or error_after under freshness.';
  if (sources.length === 0) throw fault('nothing-to-run', 'No source is left to check', { hint });
  const checked = new Set(sources.map(({ uniqueId }) => uniqueId));
  for (const term of terms) {
    if (matchesOf(term, tables).some((table) => checked.has(uniqueIdOf(table)))) continue;
    diagnostics.add(warning(`--select ${term.text} adds no source to check`, { hint }));
  }
  return sources;
}
