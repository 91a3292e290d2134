import { detect } from '../../src/trend/index.js';
import { DAY, drift, HEALTHY, HOUR, MONDAY, sample, seeded, step, summarise } from './generate.js';

export type Kind = keyof typeof HEALTHY;
export const KINDS = Object.keys(HEALTHY) as Kind[];

/** Percentages of the series. */
export interface Rates {
  readonly falseFindings: number;
  readonly steps: number;
  readonly drifts: number;
  /** Of those with a step or a drift: no finding, and not learning either. */
  readonly calledSteady: number;
  /** Of the healthy ones. */
  readonly learning: number;
}

/** Runs the detector on `count` series of a kind: each as it is, with a step, and with a drift. */
export function measure(kind: Kind, days: number, count: number, seed: number): Rates {
  const random = seeded(seed + 100 * days + KINDS.indexOf(kind));
  let [falseFindings, steps, drifts, calledSteady, learning] = [0, 0, 0, 0, 0];
  for (let index = 0; index < count; index++) {
    const end = MONDAY + Math.floor(random(30, 395) * 24) * HOUR;
    const level = 10 ** random(-1, 3);
    const shape = HEALTHY[kind](random, end);
    const log = sample((time) => level * shape(time), end - days * DAY, days, random);
    const healthy = detect(summarise(log));
    if (healthy.findings.length > 0) falseFindings++;
    if (healthy.isLearning) learning++;

    // A step needs a day of history before it.
    const at = end - random(0.5, Math.min(7, days - 1)) * DAY;
    const withStep = detect(summarise(log, step(at)));
    const [stepped] = withStep.findings;
    if (
      stepped?.kind === 'step' &&
      stepped.after > stepped.before &&
      Math.abs(stepped.since - at) <= 3 * HOUR
    )
      steps++;

    const withDrift = detect(summarise(log, drift(end - random(3, 7) * DAY, end)));
    const [drifted] = withDrift.findings;
    if (drifted?.kind === 'drift' && drifted.after > drifted.before) drifts++;
    calledSteady += [withStep, withDrift].filter(
      ({ isLearning, findings }) => !isLearning && findings.length === 0,
    ).length;
  }
  const percent = (found: number) => (100 * found) / count;
  return {
    falseFindings: percent(falseFindings),
    steps: percent(steps),
    drifts: percent(drifts),
    calledSteady: percent(calledSteady / 2),
    learning: percent(learning),
  };
}
