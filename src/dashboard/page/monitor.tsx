// The monitor's own problems, silences and jobs.
import type { JobView, Overview, SilenceView } from '../model.js';
import { Icon } from './icon.js';
import { Table } from './table.js';
import { count, durationText, multilineText, printable, timeText } from './words.js';

export function silenceText({ until, reason }: SilenceView): string {
  return `until ${timeText(until)}${reason ? `: ${printable(reason)}` : ''}`;
}

export function Notices({ overview: { problems, silences } }: { overview: Overview }) {
  if (problems.length + silences.length === 0) return null;
  return (
    <ul class="notices" aria-label="Problems and silences">
      {problems.map((problem) => (
        <li key={problem} class="problem warn">
          <b>Problem</b>
          <span>{multilineText(problem)}</span>
        </li>
      ))}
      {silences.map((silence) => (
        <li key={silence.pattern + silence.until}>
          <b>Silenced</b>
          <span>
            <code>{printable(silence.pattern)}</code> {silenceText(silence)}
            {silence.matchesNothing && ' (it matches nothing)'}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Jobs({ overview: { jobs, generatedAt } }: { overview: Overview }) {
  if (jobs.length === 0) return null;
  const stalled = jobs.filter(({ isStalled }) => isStalled).length;
  return (
    <details class="jobs">
      <summary>
        Scheduler: {count(jobs.length, 'job')}
        {stalled > 0 && `, ${stalled} stalled`}
      </summary>
      <Table names={['Job', 'Schedule', 'Last ended', 'Took', 'Next']}>
        {jobs.map((job) => (
          <Job key={job.name + job.schedule} job={job} now={Date.parse(generatedAt)} />
        ))}
      </Table>
    </details>
  );
}

function Job({ job, now }: { job: JobView; now: number }) {
  const { name, schedule, isRunning, isStalled, lastEndedAt, lastDuration, nextAt } = job;
  const next = isRunning ? 'running' : nextAt ? `in ${durationText(Date.parse(nextAt) - now)}` : '–';
  return (
    <tr>
      <th scope="row">{printable(name)}</th>
      <td>{printable(schedule)}</td>
      <td>{lastEndedAt ? `${durationText(now - Date.parse(lastEndedAt))} ago` : 'not yet'}</td>
      <td>{lastDuration === null ? '–' : `${lastDuration.toFixed(1)}s`}</td>
      <td>
        {isStalled ? (
          <b>
            <Icon status="error" /> stalled
          </b>
        ) : (
          next
        )}
      </td>
    </tr>
  );
}
