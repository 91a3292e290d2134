import type { Cell, ExpectationResult, Status, Trace } from '../core/report.js';

/** What on-call needs beside a result. It is kept for the latest of a series only. */
export interface Background extends Trace {
  /** Of a check: a pattern may match this in place of its whole name. */
  readonly table?: string;
  /** What that name was found to mean, unless it says so itself. */
  readonly measuredTable?: string;
  /** The value beside what it was graded against, in words. */
  readonly verdict?: string;
  readonly expectations?: readonly ExpectationResult[];
  /** `file:line:column`. */
  readonly place?: string;
}

/** One result to keep, from any front end. */
export interface Observation {
  /** The result's stable id, which already tells databases apart. */
  readonly series: string;
  readonly kind: 'check' | 'source' | 'pipeline';
  /** What people call the series, and what patterns match. */
  readonly name: string;
  /** Engine, host and database; never credentials. */
  readonly database: string;
  readonly unit: 'seconds' | 'minutes' | 'percent' | null;
  readonly status: Status;
  readonly value: number | null;
  readonly exactValue: string | null;
  /** The lag over its SLA, where there is one. */
  readonly ratio: number | null;
  /** What it was graded against, in words. */
  readonly thresholds?: string;
  /** What its check wants to know at the next run. Absent, the old note stays. */
  readonly note?: unknown;
  readonly message: string | null;
  readonly details: Readonly<Record<string, Cell>>;
  readonly background?: Background;
}
