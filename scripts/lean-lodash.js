// Chevrotain's lodash, with plain versions of the functions that it calls thousands of times while it reads the grammar.
// It gives them only plain keys, and the general ones were a tenth of a short run.
export * from 'lodash-es/lodash.js';

export const has = (object, key) => object !== null && object !== undefined && Object.hasOwn(object, key);

export function pickBy(object, test) {
  const picked = {};
  for (const key in object) if (test(object[key], key)) picked[key] = object[key];
  return picked;
}

export const assign = Object.assign;

export function difference(items, others) {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}
