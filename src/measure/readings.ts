import { fault } from '../core/diagnostic.js';
import type { Cell } from '../core/report.js';
import { isMeasurement, type Measurement, type Reading } from '../metrics/metric.js';
import { type Asker, groupKey } from './prober.js';

export type Group = readonly Cell[];

const askAll = (prober: Asker, { probes }: Measurement) =>
  Promise.all(Object.entries(probes).map(async ([name, probe]) => ({ name, ...(await prober.ask(probe)) })));

/** Takes a measurement through as many rounds as it asks for. */
export async function readGroup(
  prober: Asker,
  measurement: Measurement,
  group: Group = [],
): Promise<Reading> {
  const answers = await askAll(prober, measurement);
  const values = Object.fromEntries(
    answers.map(({ name, values }) => [name, values.get(groupKey(group)) ?? null]),
  );
  const step = measurement.finish(values, answers[0]?.now ?? 0n);
  return isMeasurement(step) ? readGroup(prober, step, group) : step;
}

/** The groups that a measurement's first round finds, in order. */
export async function groupsOf(prober: Asker, measurement: Measurement, limit: number): Promise<Group[]> {
  const keys = new Set((await askAll(prober, measurement)).flatMap(({ values }) => [...values.keys()]));
  if (keys.size > limit) {
    throw fault('query', `There are more than ${limit} groups`, {
      hint: 'Raise GROUP LIMIT (1000 at most), add a FILTER, or group by something coarser.',
    });
  }
  return [...keys].map((key): Group => JSON.parse(key)).sort(compareGroups);
}

function compareGroups(one: Group, other: Group): number {
  const index = one.findIndex((cell, at) => cell !== other[at]);
  const [first = null, second = null] = [one[index], other[index]];
  if (first === null || second === null) return first === second ? 0 : first === null ? 1 : -1;
  return first < second ? -1 : 1;
}
