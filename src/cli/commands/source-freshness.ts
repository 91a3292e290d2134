import { join, resolve } from 'node:path';
import type { LoadedSettings } from '../../config/load.js';
import { MEMORY } from '../../config/targets.js';
import { diagnosticsOf, fault, isError } from '../../core/diagnostic.js';
import { createReport, EXIT } from '../../core/report.js';
import { engineFor } from '../../dialects/index.js';
import { renderDryRun, renderSources } from '../../report/sources.js';
import { artifactOf, hasNewData, readState, writeArtifact } from '../../suites/dbt/artifact.js';
import { onlyOn, sourcesSuite, sqlOf } from '../../suites/dbt/index.js';
import { type Project, readProject } from '../../suites/dbt/project/index.js';
import { hideSecrets } from '../../suites/dbt/secrets.js';
import type { DbtFlags } from '../dbt-flags.js';
import { type CommandOutput, writeReport } from '../deliver.js';
import { settingsFrom } from '../inputs.js';
import { runCommand, storageOf } from '../storage.js';

const { env } = process;

const variable = (name: string) => env[`DBT_ENGINE_${name}`] || env[`DBT_${name}`] || undefined;

function switchedBy(name: string): boolean | undefined {
  const value = variable(name);
  if (value === undefined) return undefined;
  if (/^(1|t|true|y|yes|on)$/i.test(value)) return true;
  if (/^(0|f|false|n|no|off)$/i.test(value)) return false;
  throw fault('usage', `DBT_${name} must be true or false`);
}

/** dbt's `--output` is its artifact, so the report goes to stdout or to `--report`. */
export async function action(_: readonly string[], { output, ...flags }: DbtFlags): Promise<number> {
  const exitCode = await writeReport(flags, async () => {
    const startedAt = new Date();
    const project = await readProject({
      projectDir: flags.projectDir ?? variable('PROJECT_DIR'),
      profilesDir: flags.profilesDir ?? variable('PROFILES_DIR'),
      profile: flags.profile ?? variable('PROFILE'),
      target: flags.target ?? variable('TARGET'),
      vars: flags.vars,
      hasOwnDatabase: flags.db !== undefined || flags.dryRun === true,
      select: flags.select ?? [],
      exclude: flags.exclude ?? [],
      selector: flags.selector,
      env,
    });
    if (flags.dryRun) return dryRun(project, flags);

    const stateFolder = flags.state ?? variable('STATE');
    // Read first: it may be the very file that this run replaces.
    const state =
      stateFolder === undefined ? undefined : readState(resolve(project.folder, stateFolder, 'sources.json'));
    const warnError = flags.warnError ?? switchedBy('WARN_ERROR') ?? project.warnError;
    const writesArtifact = flags.writeJson ?? switchedBy('WRITE_JSON') ?? true;
    const settings = await settingsFor(project, flags);
    const storage = storageOf(flags, settings, 'source', [project.folder]);
    const freshness = await runCommand(
      settings,
      sourcesSuite(project.sources, env, project.diagnostics),
      storage,
    );
    if (freshness.results.length === 0 && freshness.report.diagnostics.some(isError)) return freshness;

    const folder = resolve(project.folder, flags.targetPath ?? variable('TARGET_PATH') ?? project.targetPath);
    const artifact = artifactOf(freshness.results, startedAt, env);
    const unwritten = writesArtifact
      ? await writeArtifact(output ?? join(folder, 'sources.json'), artifact).then(() => [], diagnosticsOf)
      : [];
    const fresher = state && freshness.results.filter((result) => hasNewData(result, state));
    const report = {
      ...freshness.report,
      diagnostics: [...freshness.report.diagnostics, ...unwritten],
    };
    return {
      report,
      json: { ...report, fresher: fresher?.map(({ source }) => source.uniqueId) },
      warnError,
      text: (options) => renderSources(freshness, fresher, options),
    };
  });
  // dbt does not tell a stale source from one that could not be measured.
  return exitCode === EXIT.unmeasured ? EXIT.violated : exitCode;
}

/** Only `--db` replaces the profile: a DMF_DB or a dmf.yml that is meant for other checks must not redirect these. */
async function settingsFor(project: Project, flags: DbtFlags): Promise<LoadedSettings> {
  if (flags.db !== undefined) return settingsFrom(flags);
  const { url, threads } = project.connection();
  // A profile's DuckDB file may have any extension, which --db would refuse.
  const settings = await settingsFrom({
    ...flags,
    db: MEMORY,
    threads: flags.threads ?? threads?.toString(),
  });
  return onlyOn(settings, url);
}

async function dryRun(project: Project, flags: DbtFlags): Promise<CommandOutput> {
  // With no usable profile, names are quoted as the embedded engine would.
  const settings = await settingsFor(project, flags).catch(() => undefined);
  const engine = engineFor(settings?.connections.get(settings.current)?.target() ?? '');
  const faults = project.sources.flatMap(({ fault }) => (fault ? { ...fault, code: 'query' as const } : []));
  return {
    report: createReport({ diagnostics: [...project.diagnostics, ...faults] }),
    text: () =>
      hideSecrets(
        renderDryRun(project.sources, (source) => sqlOf(source, engine)),
        env,
      ),
  };
}
