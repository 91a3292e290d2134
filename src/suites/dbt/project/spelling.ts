import { didYouMean } from '../../../core/suggest.js';
import { isMapping } from './kinds.js';
import { type DbtValue, type Warn, warning } from './value.js';

type BlockKind = 'file' | 'source' | 'table' | 'config' | 'freshness' | 'threshold' | 'quoting';

interface BlockShape {
  /** The keys that bear on freshness, and the shape of what they hold. */
  readonly keys: Readonly<Record<string, BlockKind | null>>;
  /** Valid dbt keys that do not affect freshness, but may look like misspellings. */
  readonly others?: readonly string[];
  /** Whether every other key is a mistake, even one that resembles no known key. */
  readonly isClosed?: boolean;
}

const INHERITED = {
  freshness: 'freshness',
  loaded_at_field: null,
  loaded_at_query: null,
  meta: null,
  tags: null,
} as const;
const PROPERTIES = { ...INHERITED, name: null, config: 'config', quoting: 'quoting' } as const;

const SHAPES: Readonly<Record<BlockKind, BlockShape>> = {
  file: { keys: { sources: 'source' } },
  source: { keys: { ...PROPERTIES, tables: 'table', database: null, schema: null, overrides: null } },
  table: { keys: { ...PROPERTIES, identifier: null }, others: ['tests'] },
  config: { keys: { ...INHERITED, enabled: null } },
  freshness: { keys: { warn_after: 'threshold', error_after: 'threshold', filter: null }, isClosed: true },
  threshold: { keys: { count: null, period: null }, isClosed: true },
  quoting: { keys: { database: null, schema: null, identifier: null }, others: ['column'], isClosed: true },
};

/** Where each key belongs, for the hint about a key that is wrongly indented. */
const PLACEMENTS = new Map([
  ...['warn_after', 'error_after', 'filter'].map((key) => [key, 'under freshness'] as const),
  ...['tables', 'schema', 'database'].map((key) => [key, 'to a source'] as const),
  ...['freshness', 'loaded_at_field', 'loaded_at_query'].map(
    (key) => [key, 'to a source or a table'] as const,
  ),
  ['identifier', 'to a table'],
  ['enabled', 'under config'],
]);

export const CONFIG_KEYS = Object.keys(SHAPES.config.keys);

/** Warns of misspelt, misplaced and repeated keys, which are ignored. It renders no template. */
export function checkSpelling(value: DbtValue, kind: BlockKind, warn: Warn): void {
  if (Array.isArray(value.written)) for (const item of value.items) checkSpelling(item, kind, warn);
  if (!isMapping(value.written)) return;
  const { keys, others = [], isClosed } = SHAPES[kind];
  const known = Object.keys(keys);

  for (const { name, place } of value.file.replacedKeys(value.path))
    if (known.includes(name)) warn(warning(`${name} is written again below, so this one is ignored`, place));

  for (const key of value.keys) {
    const inner = known.includes(key) ? keys[key] : undefined;
    if (inner) checkSpelling(value.get(key), inner, warn);
    if (inner !== undefined || others.includes(key)) continue;
    // The top of a file is where anchors are kept, under any name.
    const placement = kind === 'file' && key !== 'tables' ? undefined : PLACEMENTS.get(key);
    const hint = placement ? `It belongs ${placement}.` : didYouMean(key, known);
    if (hint || isClosed)
      warn(value.get(key).warning('is ignored', hint ?? `The keys here are ${known.join(', ')}.`));
  }
}
