import { type Alias, isAlias, isCollection, isNode, isPair, type Node } from 'yaml';

export const MAX_LEVELS = 200;
const MAX_ALIASES = 100_000;
const MAX_VALUES = 10_000_000;

export const TOO_DEEP = `This is nested too deeply: the limit is ${MAX_LEVELS} levels`;

/** The size of a node, with every alias in it expanded. */
interface ExpandedSize {
  readonly values: number;
  readonly levels: number;
}

/** Maps each alias to its node. Refuses a document that is too large or too deep with its aliases expanded. */
export function resolveAliases(
  root: unknown,
  refuse: (node: Node, cause: string) => never,
): Map<Alias, Node> {
  const anchors = new Map<string, Node>();
  const aliases = new Map<Alias, Node>();
  const sizes = new Map<Node, ExpandedSize>();

  function follow(alias: Alias): ExpandedSize {
    const node =
      anchors.get(alias.source) ?? refuse(alias, `The alias *${alias.source} has no anchor before it`);
    if (aliases.set(alias, node).size > MAX_ALIASES)
      refuse(alias, `There are too many aliases: the limit is ${MAX_ALIASES}`);
    return sizes.get(node) ?? refuse(alias, 'This alias is inside its own anchor');
  }

  function measure(node: Node, level: number): ExpandedSize {
    if (level > MAX_LEVELS) refuse(node, TOO_DEEP);
    if (node.anchor) anchors.set(node.anchor, node);
    let { values, levels } = isAlias(node) ? follow(node) : { values: 1, levels: 0 };
    if (level + levels > MAX_LEVELS) refuse(node, TOO_DEEP);
    for (const child of childrenOf(node)) {
      const inner = measure(child, level + 1);
      [values, levels] = [values + inner.values, Math.max(levels, inner.levels + 1)];
      if (values > MAX_VALUES)
        refuse(child, `With its aliases written out, the file is over the limit of ${MAX_VALUES} values`);
    }
    if (node.anchor) sizes.set(node, { values, levels });
    return { values, levels };
  }

  if (isNode(root)) measure(root, 0);
  return aliases;
}

function childrenOf(node: Node): Node[] {
  const items: unknown[] = isCollection(node) ? node.items : [];
  return items.flatMap((item) => (isPair(item) ? [item.key, item.value] : item)).filter(isNode);
}
