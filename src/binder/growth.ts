import { fault } from '../core/diagnostic.js';

// The tree shares a common table, an alias or the operand of NULLIF among its uses, but SQL spells out each use.
// So a few lines that each use the one before twice would fill any memory.

const MOST_PARTS = 1_000_000;

const sizes = new WeakMap<object, number>();

function sizeOf(part: unknown): number {
  if (typeof part !== 'object' || part === null) return 0;
  const kind = 'kind' in part ? part.kind : undefined;
  if (kind === 'literal' || kind === 'column') return 1;
  let size = sizes.get(part);
  if (size !== undefined) return size;
  size = kind ? 1 : 0;
  for (const [key, value] of Object.entries(part)) if (key !== 'type') size += sizeOf(value);
  sizes.set(part, size);
  return size;
}

/** Refuses SQL that is too large once every use of every part is written out. */
export function bounded<Tree extends object>(tree: Tree): Tree {
  if (sizeOf(tree) <= MOST_PARTS) return tree;
  throw fault('query', 'Written out in full, this is over a million names, values and operators', {
    hint: 'A common table or an alias is repeated wherever it is used. Make a part of it a table or a view.',
  });
}
