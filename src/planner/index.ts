import { select } from '../sql/build.js';
import { MAX_GROUPS, type Probe, type Rows } from '../sql/probe.js';
import type { Aggregate, Select } from '../sql/tree.js';
import { keyOf } from '../sql/walk.js';

/** The most aggregates in a query: well inside every engine's limit on a select list. PostgreSQL's is 1,664. */
const MAX_AGGREGATES = 500;

/** One aggregate to compute, and all the probes that asked for it. */
export interface ScanOutput {
  readonly aggregate: Aggregate;
  readonly probes: Probe[];
}

export interface Scan {
  readonly rows: Rows;
  readonly outputs: readonly ScanOutput[];
}

/** Packs probes into one scan for each distinct set of rows, computing equal probes once. */
export function planScans(probes: readonly Probe[]): Scan[] {
  const byRows = new Map<string, { rows: Rows; outputs: Map<string, ScanOutput> }>();
  for (const probe of probes) {
    const { rows, aggregate } = probe;
    const { outputs } = entry(byRows, keyOf([rows.connection, rows.from, rows.where, rows.groups]), {
      rows,
      outputs: new Map(),
    });
    entry(outputs, keyOf(aggregate), { aggregate, probes: [] }).probes.push(probe);
  }
  return [...byRows.values()].flatMap(({ rows, outputs }) =>
    split({ rows, outputs: [...outputs.values()] }, MAX_AGGREGATES),
  );
}

function entry<Value>(map: Map<string, Value>, key: string, fresh: Value): Value {
  const value = map.get(key) ?? fresh;
  map.set(key, value);
  return value;
}

export function split({ rows, outputs }: Scan, size: number): Scan[] {
  const length = Math.ceil(outputs.length / size);
  return Array.from({ length }, (_, index) => ({
    rows,
    outputs: outputs.slice(index * size, (index + 1) * size),
  }));
}

/** A scan's query: the group's keys, then the outputs. One row past the limit shows that there are too many groups. */
export function queryOf({ rows: { from, where, groups }, outputs }: Scan): Select {
  const limit = groups.length > 0 ? MAX_GROUPS + 1 : undefined;
  return select([...groups, ...outputs.map(({ aggregate }) => aggregate)], {
    from,
    where,
    groupBy: groups,
    limit,
  });
}
