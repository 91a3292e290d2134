import { FILE_SCHEMA_PREFIX } from '../../../connections/file-schemas.js';
import type { Workspace } from '../../../connections/workspace.js';
import type { Engine } from '../../../dialects/engine.js';
import { renderResult } from '../../../dialects/render/queries.js';
import { planScans, queryOf } from '../../../planner/index.js';
import type { DryRun } from './dry-run.js';

const comment = (text: string) => `-- ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ')}`;

/** Renders the first round of queries. A result, such as a time in the future, can make a run send more. */
export function planText({ planned, assumptions }: DryRun, workspace: Workspace, offline?: Engine): string {
  const now = workspace.settings.now ?? BigInt(Date.now()) * 1000n;
  const titles = new Map(
    planned.flatMap(({ title, measurement }) =>
      Object.values(measurement.probes).map((probe) => [probe, title] as const),
    ),
  );
  const queries = planScans([...titles.keys()]).map((scan) => {
    const connection = workspace.named(scan.rows.connection);
    const readsFile = JSON.stringify(scan.rows.from).includes(`"${FILE_SCHEMA_PREFIX}`);
    const engine = (readsFile ? undefined : offline) ?? connection.engine;
    const served = new Set(
      scan.outputs.flatMap(({ probes }) => probes.map((probe) => titles.get(probe) ?? '')),
    );
    const heading = [
      `On ${connection.name} (${engine.name}), for:`,
      ...[...served].map((title) => `  ${title}`),
    ];
    return `${heading.map(comment).join('\n')}\n${renderResult(queryOf(scan), engine === offline ? engine.dialect : connection.dialect, now)};\n`;
  });
  const assumed = [...assumptions].map((assumption) => `${comment(`Assumed: ${assumption}`)}\n`).join('');
  const unqueried = planned.filter(({ measurement }) => Object.keys(measurement.probes).length === 0);
  const known = unqueried.map(({ title }) => `${comment(`No query is needed for ${title}`)}\n`).join('');
  return [assumed, known, ...queries].filter(Boolean).join('\n');
}
