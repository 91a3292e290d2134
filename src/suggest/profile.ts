import { fault } from '../core/diagnostic.js';
import type { Cell } from '../core/report.js';
import { NUMBER_KINDS, TIME_KINDS } from '../sql/types.js';
import { association, type Column, isNamed, type Subject } from './subject.js';

export interface ColumnProfile extends Column {
  /** How many values are not NULL. */
  readonly filled: number;
  /** 0 for a type whose values are not counted. */
  readonly distinct: number;
  /** Of numbers and times; of text, its length. */
  readonly least: Cell;
  readonly most: Cell;
  /** Of a column with few values: how often each occurs. */
  readonly counts?: ReadonlyMap<Cell, number>;
  /** Seconds since the latest time. */
  readonly age?: number;
}

export interface Profile {
  readonly rows: number;
  readonly columns: readonly ColumnProfile[];
}

/** Engines limit the width of a select list. */
const COLUMNS_A_SCAN = 50;
/** Columns are grouped in one scan while their combinations cannot be more than this. */
const GROUPS_A_SCAN = 20_000;

export async function profile(subject: Subject, columns: readonly Column[]): Promise<Profile> {
  const summaries: Profile[] = [];
  for (let from = 0; from < columns.length; from += COLUMNS_A_SCAN)
    summaries.push(await summarise(subject, columns.slice(from, from + COLUMNS_A_SCAN)));
  const rows = summaries[0]?.rows ?? 0;
  if (rows === 0) {
    const cause = subject.filter === undefined ? 'has no rows' : 'has no rows that match --where';
    throw fault('query', `${subject.table} ${cause}, so there is nothing to learn from`);
  }

  const all = summaries.flatMap((summary) => summary.columns);
  const counts = await countValues(subject, all.filter(mayBeCategory));
  const times = all.filter(({ kind, filled }) => TIME_KINDS.includes(kind) && filled > 0);
  const ages = await measureAges(subject, times);
  return { rows, columns: all.map((each) => ({ ...each, counts: counts.get(each), age: ages.get(each) })) };
}

async function select({ table, filter, run }: Subject, items: readonly string[], rest = '') {
  const where = filter === undefined ? '' : `WHERE ${filter}`;
  const { queries } = await run(`SELECT ${items.join(', ')} FROM ${table} ${where} ${rest}`);
  return queries[0]?.rows ?? [];
}

/** In the order of a profile's fields. Types such as JSON can only be counted. */
function aggregatesOf({ sql, kind }: Column): string[] {
  const filled = `COUNT_IF(${sql} IS NOT NULL)`;
  if (kind !== 'text' && !NUMBER_KINDS.includes(kind) && !TIME_KINDS.includes(kind)) return [filled];
  const size = kind === 'text' ? `LENGTH(${sql})` : sql;
  return [filled, kind === 'float' ? '0' : `COUNT(DISTINCT ${sql})`, `MIN(${size})`, `MAX(${size})`];
}

async function summarise(subject: Subject, columns: readonly Column[]): Promise<Profile> {
  const [[rows, ...cells] = []] = await select(subject, ['COUNT(*)', ...columns.flatMap(aggregatesOf)]);
  return {
    rows: Number(rows),
    columns: columns.map((column) => {
      const [filled, distinct = 0, least = null, most = null] = cells.splice(0, aggregatesOf(column).length);
      return { ...column, filled: Number(filled), distinct: Number(distinct), least, most };
    }),
  };
}

/** A few short values that each come again and again. The name has to vouch for a long list, or for numbers. */
function mayBeCategory(column: ColumnProfile): boolean {
  const { kind, distinct, filled, most } = column;
  if (distinct === 0 || filled < 5 * distinct) return false;
  if (kind !== 'text') return kind === 'integer' && isNamed(column, 'category') && distinct <= 12;
  if (Number(most) > 40) return false;
  if (isNamed(column, 'category')) return distinct <= 60;
  return distinct > 1 && distinct <= 12 && !isNamed(column, 'openEnded') && !isNamed(column, 'time');
}

async function countValues(subject: Subject, columns: readonly ColumnProfile[]) {
  const counts = new Map(columns.map((column) => [column, new Map<Cell, number>()]));
  for (const batch of batches(columns)) {
    const names = batch.map(({ sql }) => sql);
    for (const [copies, ...values] of await select(subject, ['COUNT(*)', ...names], `GROUP BY ${names}`)) {
      for (const [index, column] of batch.entries()) {
        const [tally, value = null] = [counts.get(column), values[index]];
        if (value !== null) tally?.set(value, (tally.get(value) ?? 0) + Number(copies));
      }
    }
  }
  return counts;
}

function batches(columns: readonly ColumnProfile[]): ColumnProfile[][] {
  const all: ColumnProfile[][] = [];
  for (const column of columns) {
    const groups = (batch: ColumnProfile[]) =>
      [...batch, column].reduce((product, { distinct }) => product * (distinct + 1), 1);
    const roomy = all.find((batch) => groups(batch) <= GROUPS_A_SCAN);
    if (roomy) roomy.push(column);
    else all.push([column]);
  }
  return all;
}

/** By the metric itself, which knows the clock and the zone. */
async function measureAges(subject: Subject, columns: readonly ColumnProfile[]) {
  if (columns.length === 0) return new Map<ColumnProfile, number | undefined>();
  const metrics = columns.map(({ sql }) => association(subject, 'FRESHNESS', sql));
  const { checks } = await subject.run(`ALTER TABLE ${subject.table} ADD DATA METRIC FUNCTION ${metrics}`);
  return new Map(columns.map((column, index) => [column, checks[index]?.value ?? undefined]));
}
