/** All null when there are no values. */
export interface Summary {
  readonly avg: number | null;
  readonly max: number | null;
  /** PERCENTILE_CONT(0.95). */
  readonly p95: number | null;
}

export function summarize(values: readonly number[]): Summary {
  const sorted = new Float64Array(values).sort();
  const rank = 0.95 * (sorted.length - 1);
  const [below, above, max] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)], sorted.at(-1)];
  if (below === undefined || above === undefined || max === undefined)
    return { avg: null, max: null, p95: null };
  let sum = 0;
  for (const value of sorted) sum += value;
  return { avg: sum / sorted.length, max, p95: below + (above - below) * (rank % 1) };
}
