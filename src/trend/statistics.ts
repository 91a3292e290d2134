export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** PERCENTILE_CONT; NaN of no values. */
export const quantile = (values: readonly number[], share: number): number =>
  quantileOfSorted(sorted(values), share);

export const median = (values: readonly number[]): number => quantile(values, 0.5);

/** A robust standard deviation about zero, which ignores the largest quarter of the deviations. */
export function spread(deviations: readonly number[]): number {
  const upperQuartileOfNormal = 1.15;
  return quantile(deviations.map(Math.abs), 0.75) / upperQuartileOfNormal || 0;
}

/** The median of each value and `reach` neighbours a side: it erases spikes, and keeps steps and slopes. */
export function runningMedian(values: readonly number[], reach: number): number[] {
  const window = values.slice(0, reach).sort((a, b) => a - b);
  return values.map((_, index) => {
    const entering = values[index + reach];
    const leaving = index > reach ? window.indexOf(values[index - reach - 1] as number) : window.length;
    if (entering === undefined) window.splice(leaving, 1);
    else replaceSorted(window, leaving, entering);
    return quantileOfSorted(window, 0.5);
  });
}

export function quantileOfSorted(values: ArrayLike<number>, share: number): number {
  const position = (values.length - 1) * share;
  const below = values[Math.floor(position)] ?? Number.NaN;
  const above = values[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position - Math.floor(position));
}

/** Most lists here hold a handful of values, which insertion sorts several times faster. */
export function sorted(values: readonly number[]): ArrayLike<number> {
  if (values.length > 16) return new Float64Array(values).sort();
  const list = values.slice();
  for (let index = 1; index < list.length; index++) insertSorted(list, index, list[index] as number);
  return list;
}

/** Puts a value into a sorted list, in place of the one at `vacancy` or as one more, and keeps it sorted. */
function replaceSorted(list: number[], freeIndex: number, value: number): void {
  let index = freeIndex;
  while (index + 1 < list.length && (list[index + 1] as number) < value)
    list[index] = list[++index] as number;
  insertSorted(list, index, value);
}

/** Puts a value at `vacancy`, or before the larger values that precede it. */
function insertSorted(list: number[], freeIndex: number, value: number): void {
  let index = freeIndex;
  while (index > 0 && (list[index - 1] as number) > value) list[index] = list[--index] as number;
  list[index] = value;
}
