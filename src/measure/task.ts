import type { Connection } from '../connections/connection.js';
import type { Tables } from '../connections/tables.js';
import type { CheckResult, Member, Severity } from '../core/report.js';
import type { Span } from '../core/span.js';
import type { Measurement } from '../metrics/metric.js';
import type { Expression } from '../parser/index.js';
import type { Rows } from '../sql/probe.js';
import type { Select } from '../sql/tree.js';
import type { SqlType } from '../sql/types.js';
import type { Sensitivity } from '../trend/index.js';

/** Something to measure and grade, whichever front end asked for it. */
export interface Task {
  /** Known without connecting, so that a task keeps its id while its server is down. */
  readonly connection: Connection;
  /** Tells it from the other tasks of its database, from run to run. */
  readonly key: string;
  /** Of a check that comes from an association on a schema: that one's id, and the name of this table. */
  readonly origin?: { readonly id: string; readonly table: string; readonly missing?: Member };
  readonly subject: Pick<CheckResult, 'table' | 'metric' | 'columns' | 'arguments' | 'filter' | 'unit'>;
  readonly expectations: readonly Criterion[];
  readonly grouping?: { readonly columns: readonly string[]; readonly limit?: number };
  /** Known once it is bound. */
  readonly groupTypes?: readonly SqlType[];
  /** Present when its past decides too. */
  readonly sensitivity?: Sensitivity;
  readonly place: { readonly file?: string; readonly span: Span };
  /** Its expectations have the say on whether its rows may be none. */
  readonly judgesEmptiness?: boolean;
  /** Undefined when IF EXISTS excuses a missing table. */
  bind(tables: Tables): Promise<BoundTask | undefined>;
}

export interface Criterion {
  readonly name: string;
  readonly expression: Expression;
  readonly severity: Severity;
}

export interface BoundTask {
  readonly rows: Rows;
  readonly measurement: Measurement;
  readonly measuredTable?: string;
  /** The tables that it reads of which the login sees only some rows. */
  readonly restrictedTables?: readonly string[];
  /** Whether a group that is gone is missed. */
  keepsGroups?(): boolean;
  /** The rows that it counts, if it counts rows: the keys of their group, then the columns of these names. */
  failingRows?(): { readonly names: readonly string[]; readonly query: Select } | undefined;
}
