// Counts the rows and values that a measurement judged. The grader turns a pass on too few into a warning.

import type { Exact } from '../core/exact.js';
import { choose, count, integer, isNotNull, not, onlyIf, or, rowCount, sum } from '../sql/build.js';
import type { Probe, Rows } from '../sql/probe.js';
import type { Aggregate, Expr } from '../sql/tree.js';
import { INTEGER } from '../sql/types.js';
import { keyOf } from '../sql/walk.js';
import { unlessNaN } from './floats.js';
import { andThen, probe } from './measurement.js';
import type { Basis, Coverage, Measurement, ProbeValues, Side } from './metric.js';
import { firstRow, keep } from './passes.js';

type RowsAndColumn = Pick<Side, 'rows' | 'column'>;

/** The basis of a metric that needs no rows. A grouped one still reads them, to find its groups. */
export const noRows = ({ rows }: RowsAndColumn): Basis => (rows.groups.length > 0 ? { rows } : {});

export const everyRow = ({ rows }: RowsAndColumn): Basis => ({ rows });

export const everyValue = ({ rows, column }: RowsAndColumn): Basis => ({ rows, values: { rows, column } });

export const everyNumber = ({ rows, column }: RowsAndColumn): Basis => ({
  rows,
  values: { rows, column, needsNumbers: true },
});

/** The basis of a metric that judges a row if any of these values is not NULL. */
export const anyOf = (rows: Rows, values: readonly Expr[]): Basis =>
  everyValue({ rows, column: onlyIf(or(...values.map(isNotNull)), integer(1)) });

/** The basis of a metric that is NULL when it has no values. It adds no count, so an index can still answer it. */
export const anyValue = ({ rows }: RowsAndColumn): Basis => ({ rows, isProvenBy: (value) => value !== null });

/** Counts the rows that meet a condition; NULL if it is NULL in all. Unlike two counts, it tests most rows once. */
export function matchesOf(condition: Expr): Aggregate {
  const [negated] = condition.kind === 'call' && condition.op === 'not' ? condition.args : [];
  const outcomes = [
    [negated ?? not(condition), integer(0)],
    [condition, integer(1)],
  ] as const;
  return sum(choose(INTEGER, outcomes));
}

/** The basis of a metric that measures `matchesOf` a condition. */
export const everyOutcome = (rows: Rows, condition: Expr): Basis => ({ rows, total: matchesOf(condition) });

/** Another table that a metric reads, by its name. */
export interface OtherTable {
  readonly label: string;
  readonly rows: Rows;
}

/** Gives the reading of a measurement its `coverage`. */
export function withCoverage(
  measurement: Measurement,
  { rows, values, total, isProvenBy }: Basis,
  others: readonly OtherTable[] = [],
): Measurement {
  const scanned = isProvenBy ? [] : Object.values(measurement.probes).map((each) => each.rows);
  const tables = [...(rows ? [{ rows }] : []), ...others];
  const counts = (): Record<string, Probe> => ({
    ...Object.fromEntries(tables.map((table, index) => [`rows${index}`, countProbe(scanned, table.rows)])),
    ...(values && valueCounts(scanned, values)),
    ...(rows && total && { judgedTotal: { rows, aggregate: total } }),
  });
  const coverageOf = (found: ProbeValues): Coverage => ({
    emptyTables: tables.filter((_, index) => !found[`rows${index}`]?.gt(0)),
    hasValues: total ? found.judgedTotal !== null : !values || numberOf(found.judgedValues) > 0,
    values: values && numberOf(found.judgedValues),
    numbers: 'judgedNumbers' in found ? numberOf(found.judgedNumbers) : undefined,
    fewest: values?.fewest,
  });

  if (!isProvenBy) {
    return probe({ ...measurement.probes, ...counts() }, (found, now) =>
      andThen(measurement.finish(found, now), (reading) => ({ ...reading, coverage: coverageOf(found) })),
    );
  }
  // A group has rows, or it would not have been found.
  if (rows?.groups.length) return measurement;
  return probe(measurement.probes, (found, now) =>
    andThen(measurement.finish(found, now), (reading) =>
      isProvenBy(reading.value)
        ? reading
        : probe(counts(), (counted) => ({ ...reading, coverage: coverageOf(counted) })),
    ),
  );
}

const numberOf = (value?: Exact | null) => value?.toNumber() ?? 0;

function valueCounts(scanned: readonly Rows[], values: NonNullable<Basis['values']>): Record<string, Probe> {
  const { rows, column, needsNumbers } = values;
  const number = needsNumbers ? unlessNaN(column) : column;
  if (number === column) return { judgedValues: countProbe(scanned, rows, column) };
  return {
    judgedValues: { rows, aggregate: count(column) },
    judgedNumbers: { rows, aggregate: count(number) },
  };
}

/**
 * Counts rows or values if they are scanned anyway, and otherwise only looks for the first. A grouped count also finds
 * the groups that a later pass has no rows for.
 */
function countProbe(scanned: readonly Rows[], rows: Rows, value?: Expr): Probe {
  const isScanned = scanned.includes(rows) || scanned.some((other) => keyOf(other) === keyOf(rows));
  if (isScanned || rows.groups.length > 0) return { rows, aggregate: value ? count(value) : rowCount() };
  return { rows: firstRow(value ? keep(rows, isNotNull(value)) : rows), aggregate: rowCount() };
}
