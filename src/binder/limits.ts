import { type DmfError, fault } from '../core/diagnostic.js';

// The tree shares a common table, an alias or the operand of NULLIF among its uses, but SQL spells out each use.
// So a few lines that each use the one before twice would fill any memory.

const MOST_PARTS = 1_000_000;

/** Each common table that reads the one before adds two. Rendering runs out of stack a little further on. */
const MOST_LEVELS = 2000;

type Extent = readonly [parts: number, levels: number];

const extents = new WeakMap<object, Extent>();

function extentOf(part: object): Extent {
  const kind = 'kind' in part ? part.kind : undefined;
  if (kind === 'literal' || kind === 'column') return [1, 1];
  const known = extents.get(part);
  if (known) return known;
  let [parts, levels] = [0, 0];
  for (const [key, value] of Object.entries(part)) {
    if (typeof value !== 'object' || value === null || key === 'type') continue;
    const inner = extentOf(value);
    [parts, levels] = [parts + inner[0], Math.max(levels, inner[1])];
  }
  const extent: Extent = kind ? [parts + 1, levels + 1] : [parts, levels];
  extents.set(part, extent);
  return extent;
}

const refusal = (excess: string): DmfError =>
  fault('query', `Written out in full, this is over ${excess}`, {
    hint: 'A common table or an alias is repeated wherever it is used. Make a part of it a table or a view.',
  });

export function requireRoomFor(parts: number): void {
  if (parts > MOST_PARTS) throw refusal('a million names, values and operators');
}

/** Refuses SQL that is too large once every use of every part is written out. */
export function bounded<Tree extends object>(tree: Tree): Tree {
  const [parts, levels] = extentOf(tree);
  requireRoomFor(parts);
  if (levels > MOST_LEVELS) throw refusal(`${MOST_LEVELS} levels deep`);
  return tree;
}
