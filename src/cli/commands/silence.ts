import { matcher } from '../../alerts/route.js';
import { momentOf } from '../../alerts/words.js';
import { option } from '../../config/load.js';
import { INTERVAL, type Kind, TEXT } from '../../config/values.js';
import { fault } from '../../core/diagnostic.js';
import { formatDuration, SECONDS_IN } from '../../core/duration.js';
import { glob } from '../../core/glob.js';
import { EXIT } from '../../core/report.js';
import { didYouMean } from '../../core/suggest.js';
import { printable } from '../../report/printable.js';
import { count } from '../../report/words.js';
import { addSilence, endSilence, readSilences, type Silence } from '../../store/silences.js';
import type { Store } from '../../store/sqlite/index.js';
import { DEFAULT_STORE, type Flags } from '../flags.js';
import { withStore } from '../history.js';
import { print } from '../streams.js';

interface SilenceFlags extends Flags {
  readonly for?: string;
  readonly reason?: string;
  readonly end?: boolean;
}

const LENGTH: Kind<number> = {
  wanted: 'a length of time up to a year, such as 30m, 4h or 2 days',
  read(text) {
    const seconds = INTERVAL.read(text);
    return seconds && seconds <= 366 * SECONDS_IN.day ? seconds : undefined;
  },
};

export async function action([given]: readonly string[], flags: SilenceFlags): Promise<number> {
  const path = option('--store', flags.store || undefined, TEXT) ?? DEFAULT_STORE;
  const work = chosen(option('The pattern', given, TEXT), flags);
  const lines = await withStore('write', path, (store) => work(store, Date.now()));
  await print(lines.map((line) => `${printable(line)}\n`).join(''));
  return EXIT.met;
}

function chosen(pattern: string | undefined, flags: SilenceFlags): (store: Store, now: number) => string[] {
  const seconds = option('--for', flags.for, LENGTH);
  const reason = option('--reason', flags.reason, TEXT) ?? null;
  const isNew = seconds !== undefined || reason !== null;
  if (pattern === undefined && !isNew && !flags.end) return list;
  if (pattern !== undefined && flags.end && !isNew) return (store, now) => end(store, pattern, now);
  if (pattern !== undefined && !flags.end && seconds !== undefined)
    return (store, since) => add(store, { pattern, reason, since, until: since + Math.ceil(seconds * 1000) });
  throw fault('usage', 'A silence needs a pattern, and either --for or --end.', {
    hint: "Write, for example: dmf silence 'orders*' --for 4h --reason 'planned migration'",
  });
}

const silencesIn = (store: Store, now: number) =>
  store.within('read', (sqlite) => readSilences(sqlite, now)) ?? [];

const describe = ({ pattern, reason, until }: Silence, now: number) =>
  `${pattern} is silenced for ${formatDuration((until - now) / 1000)}, until ${momentOf(until)}${reason ? `: ${reason}` : '.'}`;

function list(store: Store, now: number): string[] {
  const silences = silencesIn(store, now);
  return silences.length > 0
    ? silences.map((one) => describe(one, now))
    : [`Nothing is silenced in ${store.path}.`];
}

/** A mistyped pattern, or the wrong store, would withhold nothing: so it says what it matches. */
function add(store: Store, silence: Silence): string[] {
  store.within('write', (sqlite) => addSilence(sqlite, silence));
  const known = store.latest();
  const { length } = known.filter(matcher(silence.pattern));
  const database = known.map((result) => result.database).find(glob(silence.pattern));
  const hint = didYouMean(
    silence.pattern,
    known.map(({ name }) => name),
  );
  const matched = length > 0 ? count(length, 'result') : database && `an outage of ${database}`;
  return [
    describe(silence, silence.since),
    matched
      ? `It matches ${matched} in ${store.path}.`
      : `It matches nothing in ${store.path} so far.${hint ? ` ${hint}` : ''}`,
  ];
}

function end(store: Store, pattern: string, now: number): string[] {
  const patterns = silencesIn(store, now).map((silence) => silence.pattern);
  if (!patterns.includes(pattern))
    throw fault('usage', `There is no silence of ${pattern} in ${store.path}.`, {
      hint: didYouMean(pattern, patterns) ?? 'List them with: dmf silence',
    });
  store.within('write', (sqlite) => endSilence(sqlite, pattern, now));
  return [`${pattern} is no longer silenced.`];
}
