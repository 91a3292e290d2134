// Turns a list of column types into one table and the same checks of each column. See README.md in this folder.

const quoted = (value) => `'${String(value).replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;

/** The column holds low, low again, high and NULL. The one beside it holds low in every row. */
function checksOf({ column, low, high, same, lacks = [], isNumber }) {
  const reference = `${column}_low`;
  const [hasOrder, hasLiterals] = ['order', 'literals'].map((what) => !lacks.includes(what));
  const refused = (predicate, count) => [`ACCEPTED_VALUES ON (${column}, v -> ${predicate})`, count];
  return [
    [`NULL_COUNT ON (${column})`, 1],
    [`NOT_NULL_COUNT ON (${column})`, 3],
    [`UNIQUE_COUNT ON (${column})`, 2],
    // A pass has no failing rows, in which two spellings of one value would be counted as two.
    same
      ? [`DUPLICATE_COUNT ON (${column}) EXPECTATION e (VALUE = 1)`, 1, 'pass']
      : [`DUPLICATE_COUNT ON (${column})`, 1],
    [`REFERENTIAL_INTEGRITY_COUNT ON (${column}, TABLE($t(${reference})))`, 1],
    [`ROW_COUNT ON () WITHIN GROUP (${column})`, { [low]: 2, [high]: 1, null: 1 }],
    [`ROW_COUNT ON () FILTER (${column} = ${hasLiterals ? quoted(low) : reference})`, 2],
    refused(`v = ${reference}`, 1),
    hasLiterals && refused(`v IN (${quoted(high)}, ${quoted(high)})`, 2),
    hasOrder && refused(`v > ${reference}`, 2),
    hasOrder && hasLiterals && refused(`v < ${quoted(high)}`, 1),
    isNumber && [`MIN ON (${column})`, String(low)],
    isNumber && [`MAX ON (${column})`, String(high)],
  ].filter(Boolean);
}

export function expandSweep({ sweep, numbers = [], file }) {
  const types = [...numbers, ...sweep].map(([type, low, high, options], index) => ({
    ...options,
    type,
    low,
    high,
    column: file ? type : `c${index + 1}_${type.toLowerCase().replace(/\W+/g, '_').slice(0, 24)}`,
    isNumber: index < numbers.length,
  }));
  const checks = types.flatMap(checksOf);
  if (file) return { checks };

  const values = types.map(({ low, high, same = low, stored }) =>
    stored ? [stored[0], stored[0], stored[1]].map((sql) => ({ sql })) : [low, same, high],
  );
  const columns = types.flatMap(({ column, type }) => [column, `${column}_low`].map((name) => [name, type]));
  const rows = [0, 1, 2, 3].map((row) => values.flatMap((each) => [each[row] ?? null, each[1]]));
  return { checks, tables: { t: { columns: Object.fromEntries(columns), rows } } };
}
