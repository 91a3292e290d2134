import { formatDuration } from '../core/duration.js';
import type { Status } from '../core/report.js';
import type { Measured } from '../measure/suite.js';
import { DBT_STATUS } from '../suites/dbt/artifact.js';
import type { SourceResult, SourceTable } from '../suites/dbt/source.js';
import { limitsOf } from '../suites/dbt/thresholds.js';
import { align, paragraphs } from './layout.js';
import { printable, printableLines } from './printable.js';
import { type Palette, paletteOf, type RenderOptions, STATUS_COLORS } from './style.js';
import { wholeDuration } from './value.js';
import { count, locationText, placeText } from './words.js';

const WORST_FIRST: readonly Status[] = ['error', 'fail', 'warn', 'pass'];

const limitsText = (source: SourceTable) =>
  limitsOf(source)
    .map(({ severity, text }) => `${severity} after ${text}`)
    .join(', ');

const ageOf = ({ check }: SourceResult) => check.value ?? Number.MAX_VALUE;

/** In dbt's words for the statuses, the worst and then the stalest first. */
export function renderSources(
  { results, report }: Measured<SourceResult>,
  fresher: readonly SourceResult[] | undefined,
  options: RenderOptions,
): string {
  const palette = paletteOf(options);
  const byStatus = WORST_FIRST.map((status) =>
    results.filter(({ check }) => check.status === status).sort((one, other) => ageOf(other) - ageOf(one)),
  );
  const sorted = byStatus.flat();
  const lines = align(sorted.map((result) => row(result, palette)));
  const body = sorted.flatMap(({ check }, index) => {
    // One dead server spoils every source, and is told once.
    const isRepeated = check.status === 'error' && check.message === sorted[index + 1]?.check.message;
    const notes = check.message === null || isRepeated ? [] : printableLines(check.message);
    return [lines[index], ...notes.map((note) => `    ${note}`)];
  });
  const counts = byStatus.flatMap((alike) =>
    alike[0] ? `${alike.length} ${DBT_STATUS[alike[0].check.status]}` : [],
  );
  return paragraphs([
    body.join('\n'),
    fresher
      ? `New data since the state: ${printable(fresher.map(({ source }) => source.label).join(', ')) || 'none'}`
      : '',
    `${palette.bold(count(results.length, 'source'))} as of ${report.measuredAt.replace(/\.\d+/, '')}: ${counts.join(', ')}`,
  ]);
}

function row({ source, check }: SourceResult, palette: Palette): string[] {
  const status = palette.bold(palette[STATUS_COLORS[check.status]](DBT_STATUS[check.status].toUpperCase()));
  if (check.status === 'error')
    return [status, printable(source.label), palette.dim(printable(locationText(check)))];
  const { latest } = check.details;
  return [
    status,
    printable(source.label),
    ageText(check.value, source),
    palette.dim(limitsText(source)),
    latest ? palette.dim(`latest ${String(latest).replace(/\.\d+/, '')}`) : '',
  ];
}

function ageText(seconds: number | null, source: SourceTable): string {
  if (seconds === null) return 'no data';
  if (seconds < 0) return `${formatDuration(-seconds)} ahead`;
  // `6h` would seem to be within a limit of six hours that `6h 1s` is over.
  const seemsWithin = limitsOf(source).some(
    (limit) => seconds > limit.seconds && formatDuration(seconds) === formatDuration(limit.seconds),
  );
  const duration = seemsWithin ? wholeDuration(seconds) : formatDuration(seconds);
  return `${duration} old${source.calendar ? ' by its calendar' : ''}`;
}

export function renderDryRun(
  sources: readonly SourceTable[],
  sqlOf: (source: SourceTable) => string | undefined,
): string {
  return paragraphs([
    ...sources.map((source) => {
      const { label, fault, place } = source;
      const said = fault
        ? `${placeText(fault.file, fault.span?.start)}: ${fault.message}`
        : (sqlOf(source) ?? "Reads the table's metadata.");
      const heading = [
        label,
        fault ? 'RUNTIME ERROR' : limitsText(source),
        placeText(place.file, place.span.start),
      ];
      return [
        printable(heading.join('  ')),
        ...printableLines(said.trim()).map((line) => `    ${line}`),
      ].join('\n');
    }),
    `${count(sources.length, 'source')}; nothing was measured.`,
  ]);
}
