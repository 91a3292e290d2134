import type { Exact } from '../core/exact.js';
import type { Cell, Unit } from '../core/report.js';
import type { Micros } from '../core/time.js';
import type { Probe, Rows } from '../sql/probe.js';
import type { Aggregate, Expr } from '../sql/tree.js';
import type { TypeKind } from '../sql/types.js';

export interface Metric {
  readonly name: string;
  readonly summary: string;
  readonly notes?: string;
  /** The arguments and the expectation of a typical use. */
  readonly example: readonly [on: string, expectation: string];
  readonly signature: Signature;
  readonly unit?: Unit;
  measure(input: Input): Measurement;
  judges(input: Input): Basis;
  /** Of a metric that counts rows: holds for those that it counts. It may use windows, even of windows. */
  failingRows?(input: Input): Expr | undefined;
}

/** What the verdict of a metric rests on. */
export interface Basis {
  /** Absent where it needs no rows. */
  readonly rows?: Rows;
  /** Where it skips some rows: a column of those rows, or of a pass over them, that is NULL in each that it skips. */
  readonly values?: {
    readonly rows: Rows;
    readonly column: Expr;
    /** NaN says nothing to it. */
    readonly needsNumbers?: boolean;
    /** With fewer it judges none. */
    readonly fewest?: number;
  };
  /** An aggregate of the rows that is NULL where it skips them all. */
  readonly total?: Aggregate;
  /** Whether a value shows by itself that there was something to judge. Only otherwise is anything counted. */
  isProvenBy?(value: Exact | null): boolean;
}

/** What was found of a `Basis`. */
export interface Coverage {
  /** The check's own table has no label. */
  readonly emptyTables: readonly { readonly rows: Rows; readonly label?: string }[];
  readonly hasValues?: boolean;
  /** Exact only where there may be NaN or too few. */
  readonly values?: number;
  /** The values that are not NaN. */
  readonly numbers?: number;
  readonly fewest?: number;
}

export interface Signature {
  readonly columns: number | 'optional' | 'several';
  /** Absent when any type will do. */
  readonly accepts?: Accepts;
  /** Takes `TABLE(r(col, ...))`, and so neither FILTER nor WITHIN GROUP. */
  readonly reference?: 'joined' | 'apart';
  /** Where that table gives another number of columns than its own. */
  readonly referenceColumns?: number;
  /** Takes `col -> predicate`. */
  readonly lambda?: boolean;
}

export interface Accepts {
  readonly kinds: readonly [TypeKind, ...TypeKind[]];
  /** Ends the sentence "it needs ...". */
  readonly label: string;
}

export const TEXTS: Accepts = { kinds: ['text'], label: 'text' };
export const NUMBERS: Accepts = { kinds: ['integer', 'decimal', 'float'], label: 'a number' };
export const TIMES: Accepts = { kinds: ['naive', 'date', 'zoned'], label: 'a date or a timestamp' };

/** A table argument, with its names resolved. */
export interface Side {
  readonly rows: Rows;
  readonly columns: readonly Expr[];
  /** The first of `columns`. */
  readonly column: Expr;
  /** The zone of its naive timestamps, and whether its connection declared that. */
  readonly zone: string;
  readonly zoneIsDeclared: boolean;
}

export interface Input extends Side, TableFacts {
  readonly reference?: Side;
  readonly predicate?: Expr;
  /** Absent when no history is kept. */
  readonly memory?: Memory;
  /** As its engine says. Absent where the plain queries are wanted. */
  readonly countsDistinctFaster?: boolean;
}

/** What is known of a table apart from its rows. A direct call has none of it. */
export interface TableFacts {
  readonly lastWrite?: LastWrite;
  readonly size?: { readonly bytes: Expr; readonly signal: string };
  readonly layout?: readonly { readonly name: string; readonly type: string }[];
}

/** What a check noted at its last stored run, and a way to note something for the next. */
export interface Memory {
  readonly noted?: unknown;
  note(fact: unknown): void;
}

/** When a table was last written, as far as its engine records that. */
export interface LastWrite {
  readonly time: Expr;
  readonly signal: string;
  /** Why there may be no such time. */
  readonly caveat?: string;
}

export interface Reading {
  readonly value: Exact | null;
  /** Why the value is NULL. */
  readonly reason?: string;
  /** Turns a pass into a warning. */
  readonly warning?: string;
  /** Said beside the value, whatever the verdict. */
  readonly note?: string;
  /** A second value that has to meet the expectations too. */
  readonly alsoGraded?: Exact;
  /** Where the value is only the least that it can be. If this would miss an expectation, a pass is a warning. */
  readonly atMost?: Exact;
  readonly details?: Readonly<Record<string, Cell>>;
  readonly coverage?: Coverage;
}

/** Times come as microseconds since 1970. Null also where a pass left the group no rows. */
export type Values<Name extends string = string> = Readonly<Record<Name, Exact | null>>;

/** Probes, and a finish that makes a reading of their values or asks for more. */
export interface Measurement {
  readonly probes: Readonly<Record<string, Probe>>;
  /** `now` is the instant at which the probes were sent. */
  finish(values: Values, now: Micros): Reading | Measurement;
}

export function isMeasurement(step: Reading | Measurement): step is Measurement {
  return 'probes' in step;
}
