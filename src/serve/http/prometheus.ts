import { SECONDS_IN } from '../../core/duration.js';
import type { Item, JobView, Overview } from '../../dashboard/model.js';

const STATUSES = ['pass', 'measured', 'warn', 'fail', 'error'];

type Labels = Readonly<Record<string, string | null>>;
type Sample = readonly [Labels, number | boolean | null | undefined];

const seconds = (time: string | null) => (time === null ? null : Date.parse(time) / 1000);

const LAGS = { wall_clock: 'wallClockLagMinutes', event: 'eventLagMinutes', ingest: 'ingestLagMinutes' };

function inSeconds({ details }: Item, key: string): number | null {
  const minutes = details[key];
  return typeof minutes === 'number' ? minutes * SECONDS_IN.minute : null;
}

const labelsOf = ({ id, kind, name, tier, owner }: Item): Labels => ({ id, kind, name, tier, owner });

const ofItems =
  (read: (item: Item) => Sample[1]) =>
  ({ items }: Overview): Sample[] =>
    items.map((item) => [labelsOf(item), read(item)]);

const ofJobs =
  (read: (job: JobView) => Sample[1]) =>
  ({ jobs }: Overview): Sample[] =>
    jobs.map((job) => [{ name: job.name }, read(job)]);

const FAMILIES: readonly (readonly [string, string, (overview: Overview) => Sample[]])[] = [
  [
    'dmf_healthy',
    '1 unless the scheduler has stalled or cannot store.',
    ({ isHealthy }) => [[{}, isHealthy]],
  ],
  [
    'dmf_problems',
    'How many things are wrong with the monitor itself.',
    ({ problems }) => [[{}, problems.length]],
  ],
  ['dmf_alerts_queued', 'Messages that wait to be delivered.', ({ queuedAlerts }) => [[{}, queuedAlerts]]],
  [
    'dmf_status',
    '1 for the status of the latest result, 0 for the others.',
    ({ items }) =>
      items.flatMap((item) =>
        STATUSES.map((status): Sample => [{ ...labelsOf(item), status }, item.status === status]),
      ),
  ],
  [
    'dmf_overdue',
    '1 when the latest result should have been replaced by now.',
    ofItems(({ isOverdue }) => isOverdue),
  ],
  ['dmf_silenced', '1 while its alerts are withheld.', ofItems(({ silence }) => silence !== null)],
  [
    'dmf_value',
    'The latest value; a time is in seconds. Absent when NULL or not measured.',
    ofItems(({ value, unit, status }) =>
      value === null || status === 'error' ? null : value * (unit === 'minutes' ? SECONDS_IN.minute : 1),
    ),
  ],
  ['dmf_sla_ratio', 'The lag over its SLA.', ofItems(({ ratio }) => ratio)],
  [
    'dmf_lag_seconds',
    "A pipeline's lags.",
    ({ items }) =>
      items.flatMap((item) =>
        Object.entries(LAGS).map(([lag, key]): Sample => [{ ...labelsOf(item), lag }, inSeconds(item, key)]),
      ),
  ],
  [
    'dmf_measured_timestamp_seconds',
    'When it was last measured.',
    ofItems(({ measuredAt }) => seconds(measuredAt)),
  ],
  ['dmf_job_runs_total', 'Runs since the files were loaded.', ofJobs(({ runs }) => runs)],
  ['dmf_job_duration_seconds', 'How long its last run took.', ofJobs(({ lastDuration }) => lastDuration)],
  ['dmf_job_stalled', '1 when it has stalled.', ofJobs(({ isStalled }) => isStalled)],
];

/** The format has these three escapes and no other. */
const escaped = (text: string) => text.replace(/[\\"]/g, '\\$&').replace(/\r\n?|\n/g, '\\n');

function labelText(labels: Labels): string {
  const pairs = Object.entries(labels).map(([name, value]) => `${name}="${escaped(value ?? '')}"`);
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}

/** In Prometheus's text format. */
export function metricsOf(overview: Overview): string {
  return FAMILIES.flatMap(([name, help, samplesOf]) => [
    `# HELP ${name} ${help}\n`,
    `# TYPE ${name} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n`,
    ...samplesOf(overview).flatMap(([labels, value]) =>
      value === null || value === undefined ? [] : `${name}${labelText(labels)} ${Number(value)}\n`,
    ),
  ]).join('');
}
