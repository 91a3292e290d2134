import type { Tables } from '../connections/tables.js';
import { type Diagnostic, diagnosticsOf, notice } from '../core/diagnostic.js';
import type { CheckResult, Member, Trace } from '../core/report.js';
import { MAX_GROUPS, type Rows } from '../sql/probe.js';
import { keyOf } from '../sql/walk.js';
import { withAnomalies } from './anomalies.js';
import { withFailingRows } from './failing-rows.js';
import { grade, missingVerdict, unmeasured } from './grade.js';
import type { History } from './history.js';
import { missingMembers, missingMessage, seenMember } from './missing.js';
import { type Asker, Prober } from './prober.js';
import { type Group, groupsOf, readGroup } from './readings.js';
import { groupOf, idOf, resultOf } from './results.js';
import type { BoundTask, Task } from './task.js';
import { Tracer } from './tracer.js';

export interface MeasureOptions {
  onProgress?(done: number, total: number): void;
  /** How many of the rows that a check counted to fetch, where it did not pass. */
  readonly failingRows?: number;
  readonly history?: History;
  /** Is given the trace of each result, by its id. */
  readonly traces?: Map<string, Trace>;
  /** Shares no query between checks, and takes no shortcut. The conformance suite proves that the values are the same. */
  readonly isUnpacked?: boolean;
}

const rowsKey = (rows: Rows) => keyOf([rows.connection, rows.from, rows.where]);

/** The results come in the order of the tasks. A fault spoils only the task that meets it. */
export async function measureTasks(tables: Tables, tasks: readonly Task[], options: MeasureOptions) {
  const diagnostics: Diagnostic[] = [];
  // All are bound before any is measured, so that the planner sees every probe.
  const bindings = tasks.map((task) => ({ task, binding: task.bind(tables) }));
  const judged = await Promise.all(
    bindings.map(async ({ task, binding }) => {
      const bound = await binding.catch(() => undefined);
      return bound && task.judgesEmptiness ? rowsKey(bound.rows) : undefined;
    }),
  );
  const judgedRows = new Set(judged);
  const mayBeEmpty = (rows: Rows) => judgedRows.has(rowsKey(rows));
  const shared = new Prober(tables.run);
  const unreachable = new Map<string, string | undefined>();
  const missing = new Map<string, Member>();

  function failure(task: Task, error: unknown, group?: Group): CheckResult {
    const faults = diagnosticsOf(error, task.place);
    diagnostics.push(...faults.filter(({ code }) => code === 'internal'));
    const result = resultOf(task, unmeasured(task, faults), group);
    unreachable.set(result.id, faults[0]?.unreachable);
    return result;
  }

  async function measure(task: Task, bound: BoundTask, prober: Asker): Promise<CheckResult[]> {
    const resultFor = (group?: Group) =>
      readGroup(prober, bound.measurement, group).then(
        (reading) => resultOf(task, grade(task, bound, reading, mayBeEmpty), group),
        (error) => failure(task, error, group),
      );
    if (!task.grouping) return [await resultFor()];
    const groups = await groupsOf(prober, bound.measurement, task.grouping.limit ?? MAX_GROUPS);
    if (groups.length > 0) return Promise.all(groups.map(resultFor));
    return [
      resultOf(
        task,
        grade(task, bound, { value: null, coverage: { emptyTables: [{ rows: bound.rows }] } }, mayBeEmpty),
      ),
    ];
  }

  async function complete(task: Task, bound: BoundTask, graded: readonly CheckResult[]) {
    const { sensitivity } = task;
    const { run } = tables;
    const { history, failingRows } = options;
    const results = sensitivity
      ? await Promise.all(
          graded.map((result) => withAnomalies(result, sensitivity, history, new Date(run.measuredAt))),
        )
      : graded;
    return failingRows ? withFailingRows(run, task, bound, results, failingRows) : results;
  }

  function skip({ subject, place }: Task): CheckResult[] {
    diagnostics.push(notice(`Skipped a check, since there is no table ${subject.table}`, place));
    return [];
  }

  function missingResult(task: Task, member: Member, loss: string, group?: Group): CheckResult {
    const id = idOf(task, group);
    missing.set(id, member);
    return resultOf(task, missingVerdict(task, member, missingMessage(loss, member, id)), group);
  }

  async function missingGroups(task: Task, bound: BoundTask, results: readonly CheckResult[]) {
    if (!task.grouping || !bound.keepsGroups?.()) return [];
    const present = results.flatMap((result) => (result.group ? [groupOf(task, result) ?? []] : []));
    const members = await missingMembers(
      options.history,
      idOf(task),
      (key) => idOf(task, key),
      present,
      tables.run.measuredAt,
    );
    return members.map((member) =>
      missingResult(task, member, 'This group has no rows any more.', member.key),
    );
  }

  async function resultsOf(unbound: Task, binding: ReturnType<Task['bind']>, prober: Asker) {
    if (unbound.origin?.missing)
      return [
        missingResult(
          unbound,
          unbound.origin.missing,
          'This table is no longer in its schema, or the login cannot see it.',
        ),
      ];
    const bound = await binding;
    if (!bound) return skip(unbound);
    const task = { ...unbound, groupTypes: bound.rows.groups.map(({ type }) => type) };
    const results = await complete(task, bound, await measure(task, bound, prober));
    const { measuredTable } = bound;
    return [...results, ...(await missingGroups(task, bound, results))].map((result) =>
      measuredTable ? { ...result, measuredTable } : result,
    );
  }

  function memberOf(task: Task, result: CheckResult): Member | undefined {
    const group = groupOf(task, result);
    const [family, key] = group ? [idOf(task), group] : [task.origin?.id, [task.origin?.table ?? null]];
    return family ? seenMember(family, key, result.status, tables.run.measuredAt) : undefined;
  }

  function trace(task: Task, tracer: Tracer, results: readonly CheckResult[]): void {
    if (!options.traces) return;
    const sql = tracer.sql.join('\n') || undefined;
    const family = [idOf(task), ...(task.origin ? [task.origin.id] : [])];
    for (const result of results) {
      const { id } = result;
      options.traces.set(id, {
        sql,
        unreachable: unreachable.get(id),
        parents: family.filter((one) => one !== id),
        member: missing.get(id) ?? memberOf(task, result),
      });
    }
  }

  let done = 0;
  const results = await Promise.all(
    bindings.map(async ({ task, binding }) => {
      const tracer = new Tracer(tables.run, options.isUnpacked ? new Prober(tables.run) : shared);
      const own = await resultsOf(task, binding, tracer).catch((error) => [failure(task, error)]);
      trace(task, tracer, own);
      options.onProgress?.(++done, tasks.length);
      return own;
    }),
  );
  return { checks: results.flat(), diagnostics };
}
