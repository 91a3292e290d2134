import type { Coverage, Reading } from '../metrics/metric.js';
import type { Rows } from '../sql/probe.js';

/** Whether a ROW_COUNT check of the same run has the say on there being any such rows. */
export type MayBeEmpty = (rows: Rows) => boolean;

/** Why a reading shows too little for a plain pass: it judged nothing, too few values, or only some. */
export function shortfallOf({ value, coverage }: Reading, mayBeEmpty: MayBeEmpty): string | undefined {
  const {
    emptyTables = [],
    hasValues = true,
    values,
    numbers = values,
    fewest = 1,
  }: Partial<Coverage> = coverage ?? {};
  const empty = emptyTables.find(({ rows }) => !mayBeEmpty(rows));
  if (empty)
    return empty.label
      ? `the table ${empty.label} has no rows to compare with`
      : 'there are no rows, so this check shows nothing';
  if (emptyTables.some(({ label }) => label === undefined)) return undefined;
  // A NULL passes only where an expectation asks for it by name.
  if (value === null) return undefined;
  if (!hasValues) return 'no row has a value to judge, so this check shows nothing';
  if (values === undefined || numbers === undefined) return undefined;

  const shortfalls = [
    numbers < values &&
      `the column holds NaN, so only ${numbers} of its ${values} values were judged as numbers`,
    numbers < fewest &&
      fewest > 1 &&
      `with fewer than ${fewest} values (${numbers}), this check shows nothing`,
  ];
  return shortfalls.filter(Boolean).join('; ') || undefined;
}

/** Undefined when the login sees every row. */
export function restrictionMessage(tables: readonly string[] = []): string | undefined {
  if (tables.length === 0) return undefined;
  const names = [...new Set(tables)].join(' and ');
  return `Row-level security on ${names} may hide rows from this login. Use a login that sees them all, or set accept_row_security on the connection in dmf.yml.`;
}
