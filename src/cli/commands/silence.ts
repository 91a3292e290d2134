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
import { type Silence, type Store, silencesAt } from '../../store/index.js';
import { withStore } from '../../store/open.js';
import { DEFAULT_STORE, type Flags } from '../flags.js';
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
  const lines = await withStore(path, (store) => work(store, Date.now()));
  await print(lines.map((line) => `${printable(line)}\n`).join(''));
  return EXIT.met;
}

function chosen(
  pattern: string | undefined,
  flags: SilenceFlags,
): (store: Store, now: number) => Promise<string[]> {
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

/** A silence that has ended stays, cut short, so that a report of an earlier time still shows it. */
const without = (silences: readonly Silence[], pattern: string, now: number) =>
  silences.map((one) => (one.pattern === pattern && one.until > now ? { ...one, until: now } : one));

const describe = ({ pattern, reason, until }: Silence, now: number) =>
  `${pattern} is silenced for ${formatDuration((until - now) / 1000)}, until ${momentOf(until)}${reason ? `: ${reason}` : '.'}`;

async function list(store: Store, now: number): Promise<string[]> {
  const silences = silencesAt(await store.state(), now);
  return silences.length > 0
    ? silences.map((one) => describe(one, now))
    : [`Nothing is silenced in ${store.path}.`];
}

/** A mistyped pattern, or the wrong store, would withhold nothing: so it says what it matches. */
async function add(store: Store, silence: Silence): Promise<string[]> {
  const known = await store.update((state) => {
    state.silences = [...without(state.silences, silence.pattern, silence.since), silence];
    return [...state.latest.values()];
  });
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

async function end(store: Store, pattern: string, now: number): Promise<string[]> {
  const patterns = silencesAt(await store.state(), now).map((silence) => silence.pattern);
  if (!patterns.includes(pattern))
    throw fault('usage', `There is no silence of ${pattern} in ${store.path}.`, {
      hint: didYouMean(pattern, patterns) ?? 'List them with: dmf silence',
    });
  await store.update((state) => {
    state.silences = without(state.silences, pattern, now);
  });
  return [`${pattern} is no longer silenced.`];
}
