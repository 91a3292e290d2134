import { type DmfError, fault } from '../core/diagnostic.js';

// The tree shares a common table, an alias or the operand of NULLIF among its uses, but SQL spells out each use.
// So a few lines that each use the one before twice would fill any memory.

const MAX_PARTS = 1_000_000;

/** Each common table that reads the one before adds two levels. Rendering overflows the stack soon after this. */
const MAX_LEVELS = 2000;

type TreeSize = readonly [parts: number, levels: number];

const sizes = new WeakMap<object, TreeSize>();

function sizeOf(part: object): TreeSize {
  const kind = 'kind' in part ? part.kind : undefined;
  if (kind === 'literal' || kind === 'column') return [1, 1];
  const known = sizes.get(part);
  if (known) return known;
  let [parts, levels] = [0, 0];
  for (const [key, value] of Object.entries(part)) {
    if (typeof value !== 'object' || value === null || key === 'type') continue;
    const inner = sizeOf(value);
    [parts, levels] = [parts + inner[0], Math.max(levels, inner[1])];
  }
  const size: TreeSize = kind ? [parts + 1, levels + 1] : [parts, levels];
  sizes.set(part, size);
  return size;
}

const tooLarge = (excess: string): DmfError =>
  fault('query', `Written out in full, this is over ${excess}`, {
    hint: 'A common table or an alias is repeated wherever it is used. Make a part of it a table or a view.',
  });

export function checkPartCount(parts: number): void {
  if (parts > MAX_PARTS) throw tooLarge('a million names, values and operators');
}

/** Refuses SQL that is too large once every use of every part is written out. */
export function checkSize<Tree extends object>(tree: Tree): Tree {
  const [parts, levels] = sizeOf(tree);
  checkPartCount(parts);
  if (levels > MAX_LEVELS) throw tooLarge(`${MAX_LEVELS} levels deep`);
  return tree;
}
