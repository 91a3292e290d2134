/** A call of the driver costs more than a row does, and so does preparing a long statement. */
const ROWS_A_STATEMENT = 25;

/** In the sizes that `insertAll` sends. */
export const batchesOf = <Item>(items: readonly Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / ROWS_A_STATEMENT) }, (_, index) =>
    items.slice(index * ROWS_A_STATEMENT, (index + 1) * ROWS_A_STATEMENT),
  );
