import type { PipelinesSettings } from '../../config/pipelines.js';
import type { Tables } from '../../connections/tables.js';
import { SECONDS_IN } from '../../core/duration.js';
import type { Status } from '../../core/report.js';
import type { History } from '../../measure/history.js';
import { idOf, type Result } from '../../measure/results.js';
import { type BoundTask, criterionOf, type Task } from '../../measure/task.js';
import type { Reading } from '../../metrics/metric.js';
import { measureDataTimes } from './data-lags.js';
import { diagnose } from './diagnose.js';
import { siteOf, tableNamed } from './names.js';
import { LOWEST_FLOOR, offsetFloor } from './offsets.js';
import type { Diagnosis, Facts, FindingKind, Pipeline, PipelineResult } from './pipeline.js';
import { sentencesOf } from './sentences.js';

/** A pipeline as it is listed, before its own table is measured. */
export interface Listed extends Omit<Facts, 'id' | 'fault'>, Pick<Task, 'connection' | 'key'> {
  /** The id of its metadata table, and the query that read it. */
  readonly family?: string;
  readonly sql?: string;
}

const WARNINGS: readonly FindingKind[] = ['empty_load', 'future_timestamps', 'no_sla', 'row_missing'];

const STATUSES: Record<Status, Pipeline['status']> = {
  pass: 'OK',
  measured: 'OK',
  warn: 'WARN',
  fail: 'CRITICAL',
  error: 'CRITICAL',
};

const START = { line: 1, column: 1, offset: 0 };

/** A pipeline is a check of its graded lag, in seconds. */
export function taskOf(
  { connection, key, family, sql, ...listed }: Listed,
  all: PipelinesSettings,
  history?: History,
): Task<PipelineResult> {
  const { name, settings, record, missing } = listed;
  let diagnosis = diagnose({ ...listed, id: idOf({ connection, key }) }, all);
  const { sla, criticalLag } = diagnosis;
  const { file, span = { start: START, end: START } } = settings?.place ?? {};

  function read(found?: Partial<Facts>): Reading {
    if (found) diagnosis = diagnose({ ...diagnosis, ...found }, all);
    return {
      value: diagnosis.lags.graded,
      warning: diagnosis.findings.find((kind) => WARNINGS.includes(kind)),
    };
  }

  async function bind(tables: Tables): Promise<BoundTask | undefined> {
    if (missing && !settings) return undefined;
    if (!settings?.table)
      return {
        measurement: { probes: {}, finish: () => read() },
        restrictedTables: listed.restrictedTables,
      };
    const table = await tables.require(tableNamed(settings.table), siteOf(settings.table));
    const server = await tables.run.server(tables.run.workspace.named(table.place.connection));
    const restrictedTables = [listed, table].flatMap((each) => each.restrictedTables ?? []);
    return {
      measurement: measureDataTimes(table, settings, server.now(), (data) =>
        read({ data, restrictedTables }),
      ),
      restrictedTables,
    };
  }

  async function complete(result: Result): Promise<PipelineResult> {
    const { check, fault, member } = result;
    if (fault) read({ fault });
    const pipeline = { ...(await withFloor(diagnosis, result, history)), status: STATUSES[check.status] };
    const { owner, tier } = pipeline;
    return {
      ...result,
      pipeline,
      check: {
        ...check,
        // Without an SLA, that there must be data is nobody's expectation.
        expectations: sla ? check.expectations : [],
        message: sentencesOf(pipeline).join(' ') || null,
        details: { ...(owner && { owner }), ...(tier && { tier }) },
      },
      sql: [sql, result.sql].filter(Boolean).join('\n') || undefined,
      // A metadata table has no result of its own, so it is no parent.
      parents: [],
      member:
        member && record
          ? { ...member, owner: record.owner ?? undefined, sla: record.sla?.toString() }
          : member,
    };
  }

  return {
    ...{ connection, key, bind, complete },
    member: family && (record || missing) ? { family, key: [name], missing } : undefined,
    subject: {
      table: name,
      metric: 'PIPELINE_LAG',
      columns: [],
      arguments: '',
      filter: null,
      unit: 'seconds',
    },
    expectations:
      sla && criticalLag
        ? [
            criterionOf('within_sla', 'warn', span, sla.toFixed()),
            criterionOf('not_critical', 'error', span, criticalLag.toFixed()),
          ]
        : [criterionOf('has_data', 'error', span)],
    place: { file, span },
  };
}

/** Only a pipeline that is late needs the hint that it may not be. A store that cannot be read is told of elsewhere. */
async function withFloor(
  diagnosis: Diagnosis,
  { database, measuredAt }: Result,
  history?: History,
): Promise<Diagnosis> {
  const { id, ratio, lags, sla, findings } = diagnosis;
  if (!ratio?.gt(1) || !lags.graded?.gte(LOWEST_FLOOR) || findings.includes('timezone_offset'))
    return diagnosis;
  const now = Date.parse(measuredAt);
  const stored = await history?.store
    .extent({ id, database }, now - SECONDS_IN.week * 1000, now)
    .catch(() => undefined);
  const floor = stored && offsetFloor(stored, Number(lags.graded), now, Number(sla));
  return floor ? { ...diagnosis, floor, findings: [...findings, 'timezone_offset'] } : diagnosis;
}
