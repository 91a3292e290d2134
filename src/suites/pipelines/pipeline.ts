import type { PipelineSettings } from '../../config/pipelines.js';
import type { Diagnostic } from '../../core/diagnostic.js';
import type { Exact } from '../../core/exact.js';
import type { Member } from '../../core/report.js';
import type { Result } from '../../measure/results.js';
import type { DataTimes } from './data-lags.js';
import type { RunRecord } from './metadata.js';

/** All that was found out about one pipeline. */
export interface Facts {
  readonly id: string;
  readonly name: string;
  readonly settings?: PipelineSettings;
  readonly record?: RunRecord;
  /** Where it had a row there at an earlier run, and has none now. */
  readonly missing?: Member;
  /** Its tables of which the login sees only some rows. */
  readonly restrictedTables?: readonly string[];
  readonly data?: DataTimes;
  /** Why its table could not be measured. */
  readonly fault?: Diagnostic;
}

export type FindingKind =
  | 'no_input'
  | 'loader_stuck'
  | 'down'
  | 'late_arrivals'
  | 'empty_load'
  | 'last_run_failed'
  | 'no_data'
  | 'future_timestamps'
  | 'timezone_offset'
  | 'no_sla'
  | 'row_missing'
  | 'rows_hidden';

/** In seconds. Null when there is no timestamp to count from; absent when nothing is set up to measure it. */
export type Lag = Exact | null | undefined;

export interface Lags {
  readonly wallClock: Lag;
  readonly event: Lag;
  readonly ingest: Lag;
  /** Ingest time where there is one, else event time. */
  readonly data: Lag;
  /** The larger of the wall clock and the data lag. */
  readonly graded: Exact | null;
  /** How far into the future the furthest run or row is dated, if any is. */
  readonly lead?: Exact;
}

export interface Diagnosis extends Facts {
  readonly owner: string | null;
  /** In seconds, as is `criticalLag`. Null when it is missing or 0. */
  readonly sla: Exact | null;
  readonly criticalLag: Exact | null;
  readonly tier: 'realtime' | 'hourly' | 'daily' | null;
  readonly lags: Lags;
  readonly ratio: Exact | null;
  readonly findings: readonly FindingKind[];
  /** The offset, in seconds, that its stored lags never fall below. */
  readonly floor?: number;
}

export interface Pipeline extends Diagnosis {
  readonly status: 'OK' | 'WARN' | 'CRITICAL';
}

export interface PipelineResult extends Result {
  readonly pipeline: Pipeline;
}
