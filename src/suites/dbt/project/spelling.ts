import { didYouMean } from '../../../core/suggest.js';
import { isMapping } from './kinds.js';
import { type Value, type Warn, warning } from './value.js';

type Kind = 'file' | 'source' | 'table' | 'config' | 'freshness' | 'threshold' | 'quoting';

interface Shape {
  /** The keys that bear on freshness, and the shape of what they hold. */
  readonly keys: Readonly<Record<string, Kind | null>>;
  /** dbt's own that do not, though they may look alike. */
  readonly others?: readonly string[];
  /** Whether any other key is a mistake, near to one of ours or not. */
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

const SHAPES: Readonly<Record<Kind, Shape>> = {
  file: { keys: { sources: 'source' } },
  source: { keys: { ...PROPERTIES, tables: 'table', database: null, schema: null, overrides: null } },
  table: { keys: { ...PROPERTIES, identifier: null }, others: ['tests'] },
  config: { keys: { ...INHERITED, enabled: null } },
  freshness: { keys: { warn_after: 'threshold', error_after: 'threshold', filter: null }, isClosed: true },
  threshold: { keys: { count: null, period: null }, isClosed: true },
  quoting: { keys: { database: null, schema: null, identifier: null }, others: ['column'], isClosed: true },
};

/** For keys that are spelt well and indented badly. */
const HOMES = new Map([
  ...['warn_after', 'error_after', 'filter'].map((key) => [key, 'under freshness'] as const),
  ...['tables', 'schema', 'database'].map((key) => [key, 'to a source'] as const),
  ...['freshness', 'loaded_at_field', 'loaded_at_query'].map(
    (key) => [key, 'to a source or a table'] as const,
  ),
  ['identifier', 'to a table'],
  ['enabled', 'under config'],
]);

export const CONFIG_KEYS = Object.keys(SHAPES.config.keys);

/** Warns of keys that were surely meant to count and do not. It renders nothing. */
export function checkSpelling(value: Value, kind: Kind, warn: Warn): void {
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
    const home = kind === 'file' && key !== 'tables' ? undefined : HOMES.get(key);
    const hint = home ? `It belongs ${home}.` : didYouMean(key, known);
    if (hint || isClosed)
      warn(value.get(key).warning('is ignored', hint ?? `The keys here are ${known.join(', ')}.`));
  }
}
