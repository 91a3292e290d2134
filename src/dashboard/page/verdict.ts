// The one line that on-call reads first.
import type { Overview, State } from '../model.js';
import type { Reading } from './feed.js';
import { count, roughSpan, span } from './words.js';

export interface Verdict {
  readonly tone: State;
  readonly title: string;
  readonly detail: string;
  /** What the page shows may no longer hold, so nothing on it is green. */
  readonly isInDoubt: boolean;
}

const LIVE_FOR_MS = 20_000;
const REPORT_FOR_MS = 3_600_000;
const CLOCK_SLACK_MS = 300_000;

export function verdictOf({ overview, fault }: Reading, age: number): Verdict {
  const doubt = (tone: State, title: string, detail: string) => ({ tone, title, detail, isInDoubt: true });
  if (!overview)
    return fault
      ? doubt('error', 'No contact with dmf serve', `${fault} Trying again.`)
      : doubt('measured', 'Loading…', '');

  const newest = overview.items.reduce((last, { measuredAt }) => Math.max(last, Date.parse(measuredAt)), 0);
  const resultAge = age + (newest && Date.parse(overview.generatedAt) - newest);
  const found = findingsOf(overview, resultAge);
  if (overview.isLive && (fault || age > LIVE_FOR_MS)) {
    const detail = `${fault ?? 'It does not answer.'} What follows is ${span(age)} old. Last known: ${found.title}.`;
    return doubt('error', 'No contact with dmf serve', detail);
  }
  if (!overview.isHealthy)
    return doubt(
      'error',
      'The monitor is not working',
      `What follows may be out of date. Last known: ${found.title}.`,
    );
  if (!overview.isLive && newest && (resultAge > REPORT_FOR_MS || age < -CLOCK_SLACK_MS)) {
    const when = resultAge > REPORT_FOR_MS ? `${roughSpan(resultAge)} ago` : 'at a time still to come';
    const tone = found.tone === 'pass' ? 'overdue' : found.tone;
    return doubt(
      tone,
      `${found.title} when last measured, ${when}`,
      'This report does not update itself, so it may no longer hold.',
    );
  }
  const awaited = overview.jobs.filter(({ runs }) => runs === 0).length;
  if (found.tone === 'pass' && awaited > 0) {
    const title = `${found.title} so far, with ${count(awaited, 'job')} yet to report`;
    return { ...found, tone: 'measured', title, isInDoubt: false };
  }
  if (found.tone === 'pass' && overview.problems.length > 0) {
    const title = `${found.title}, but the monitor has ${count(overview.problems.length, 'problem')}`;
    return { ...found, tone: 'warn', title, isInDoubt: false };
  }
  return { ...found, isInDoubt: false };
}

function findingsOf({ summary, items }: Overview, resultAge: number): Omit<Verdict, 'isInDoubt'> {
  if (items.length === 0) return { tone: 'overdue', title: 'Nothing has been measured', detail: '' };
  const { fail, error, overdue, warn, pass, measured } = summary;

  const kinds = (['pipeline', 'source', 'check'] as const).flatMap((kind) => {
    const amount = items.filter((item) => item.kind === kind).length;
    return amount > 0 ? count(amount, kind) : [];
  });
  const detail = `${kinds.join(', ')}. The newest result is ${roughSpan(resultAge)} old.`;
  const troubles = (
    [
      ['fail', `${fail} critical`],
      ['error', count(error, 'error')],
      ['overdue', `${overdue} overdue`],
      ['warn', count(warn, 'warning')],
    ] as const
  ).filter(([state]) => summary[state] > 0);
  if (troubles[0])
    return { tone: troubles[0][0], title: troubles.map(([, text]) => text).join(', '), detail };
  if (pass === 0) return { tone: 'measured', title: `${measured} measured, none graded`, detail };
  const all = pass === 1 ? '1 OK' : `All ${pass} OK`;
  return { tone: 'pass', title: measured > 0 ? `${pass} OK, ${measured} not graded` : all, detail };
}
