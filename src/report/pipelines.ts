import { formatDuration, SECONDS_IN } from '../core/duration.js';
import { divide, type Exact, exact } from '../core/exact.js';
import type { Measured } from '../measure/suite.js';
import type { Lag, Pipeline, PipelineResult } from '../suites/pipelines/pipeline.js';
import { sentencesOf } from '../suites/pipelines/sentences.js';
import { align, paragraphs } from './layout.js';
import { printable, printableLines } from './printable.js';
import { type Color, type Palette, paletteOf, type RenderOptions } from './style.js';
import { count } from './words.js';

const COLORS: Record<Pipeline['status'], Color> = { CRITICAL: 'red', WARN: 'yellow', OK: 'green' };

const HEADINGS = [
  'STATUS',
  'PIPELINE',
  'RATIO',
  'SLA',
  'TIER',
  'WALL CLOCK',
  'EVENT TIME',
  'INGEST TIME',
  'OWNER',
];

const INDENT = '    ';

const lagText = (lag: Lag) =>
  lag === undefined ? '-' : lag === null ? 'none' : formatDuration(lag.toNumber());

/** Rounded up, so that 1.001 does not seem to be within its SLA. */
const ratioText = (ratio: Exact | null) => (ratio ? `${ratio.times(100).ceil().div(100).toFixed(2)}x` : '-');

export function renderPipelines(
  { results, report }: Measured<PipelineResult>,
  options: RenderOptions,
): string {
  const pipelines = results.map(({ pipeline }) => pipeline);
  const palette = paletteOf(options);
  const [heading = '', ...lines] = align([HEADINGS, ...pipelines.map((pipeline) => row(pipeline, palette))]);
  const body = pipelines.flatMap((pipeline, index) => [
    lines[index],
    ...sentencesOf(pipeline)
      .flatMap(printableLines)
      .map((line) => INDENT + line),
  ]);
  const counts = Object.keys(COLORS).flatMap((status) => {
    const { length } = pipelines.filter((pipeline) => pipeline.status === status);
    return length > 0 ? `${length} ${status}` : [];
  });
  return paragraphs([
    [palette.dim(heading), ...body].join('\n'),
    `${palette.bold(count(pipelines.length, 'pipeline'))} as of ${report.measuredAt.replace(/\.\d+/, '')}: ${counts.join(', ')}`,
  ]);
}

function row({ status, name, ratio, sla, tier, lags, owner }: Pipeline, palette: Palette): string[] {
  return [
    palette.bold(palette[COLORS[status]](status)),
    printable(name),
    ratioText(ratio),
    lagText(sla ?? undefined),
    tier ?? '-',
    ...[lags.wallClock, lags.event, lags.ingest].map(lagText),
    printable(owner ?? '-'),
  ];
}

export const inMinutes = (lag: Lag) => (lag ? divide(lag, exact(SECONDS_IN.minute)).toNumber() : null);

/** As the JSON report and the store name them. */
export function figuresOf({ owner, tier, status, sla, ratio, lags, record }: Pipeline) {
  return {
    owner,
    tier,
    status,
    slaMinutes: inMinutes(sla),
    slaRatio: ratio?.toNumber() ?? null,
    wallClockLagMinutes: inMinutes(lags.wallClock),
    eventLagMinutes: inMinutes(lags.event),
    ingestLagMinutes: inMinutes(lags.ingest),
    lastRunStatus: record?.status ?? null,
    rowsProcessed: record?.rowsProcessed ?? null,
  };
}

export function pipelineJson({ pipeline, check: { message } }: PipelineResult) {
  const { id, name, findings, data, fault } = pipeline;
  const futureRows = data ? (data.future?.rows ?? 0) : null;
  return { id, name, ...figuresOf(pipeline), futureRows, findings, message, error: fault?.message ?? null };
}
