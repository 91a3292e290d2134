import { type Alias, isAlias, isCollection, isNode, isPair, type Node } from 'yaml';

export const MOST_LEVELS = 200;
const MOST_ALIASES = 100_000;
const MOST_VALUES = 10_000_000;

export const TOO_DEEP = `This is nested too deeply: the limit is ${MOST_LEVELS} levels`;

/** Of a node, with every alias in it written out. */
interface Extent {
  readonly values: number;
  readonly levels: number;
}

/** What each alias stands for, in one pass. Refuses a document that is too large or too deep with them written out. */
export function resolveAliases(
  root: unknown,
  refuse: (node: Node, cause: string) => never,
): Map<Alias, Node> {
  const anchors = new Map<string, Node>();
  const aliases = new Map<Alias, Node>();
  const extents = new Map<Node, Extent>();

  function follow(alias: Alias): Extent {
    const node =
      anchors.get(alias.source) ?? refuse(alias, `The alias *${alias.source} has no anchor before it`);
    if (aliases.set(alias, node).size > MOST_ALIASES)
      refuse(alias, `There are too many aliases: the limit is ${MOST_ALIASES}`);
    return extents.get(node) ?? refuse(alias, 'This alias is inside its own anchor');
  }

  function measure(node: Node, level: number): Extent {
    if (level > MOST_LEVELS) refuse(node, TOO_DEEP);
    if (node.anchor) anchors.set(node.anchor, node);
    let { values, levels } = isAlias(node) ? follow(node) : { values: 1, levels: 0 };
    if (level + levels > MOST_LEVELS) refuse(node, TOO_DEEP);
    for (const child of childrenOf(node)) {
      const inner = measure(child, level + 1);
      [values, levels] = [values + inner.values, Math.max(levels, inner.levels + 1)];
      if (values > MOST_VALUES)
        refuse(child, `With its aliases written out, the file is over the limit of ${MOST_VALUES} values`);
    }
    if (node.anchor) extents.set(node, { values, levels });
    return { values, levels };
  }

  if (isNode(root)) measure(root, 0);
  return aliases;
}

function childrenOf(node: Node): Node[] {
  const items: unknown[] = isCollection(node) ? node.items : [];
  return items.flatMap((item) => (isPair(item) ? [item.key, item.value] : item)).filter(isNode);
}
