import DataLoader from 'dataloader';
import { DmfError, fault } from '../../core/diagnostic.js';
import { type Exact, exact } from '../../core/exact.js';
import type { Cell } from '../../core/report.js';
import type { Micros } from '../../core/time.js';
import { planScans, queryOf, type Scan, split } from '../../planner/index.js';
import { toCells } from '../../sql/cells.js';
import type { Probe } from '../../sql/probe.js';
import type { Run } from '../servers/run.js';

export interface Answer {
  /** When the query was sent. */
  readonly now: Micros;
  /** By the JSON of the group's cells; `[]` where there is no grouping. */
  readonly values: ReadonlyMap<string, Exact | null>;
}

export type Asker = Pick<Prober, 'ask'>;

type Answers = ReadonlyMap<Probe, Answer | Error>;

export const groupKey = (cells: readonly Cell[]): string => JSON.stringify(cells);

/** Answers probes. Those that are asked together are planned together. */
export class Prober {
  private readonly loader = new DataLoader((probes: readonly Probe[]) => this.plan(probes), {
    batchScheduleFn: setImmediate,
  });

  constructor(private readonly run: Run) {}

  async ask(probe: Probe): Promise<Answer> {
    const answer = (await (await this.loader.load(probe)).answers).get(probe);
    if (probe.hint && answer instanceof DmfError && answer.code === 'query')
      throw fault('query', answer.message, { hint: probe.hint });
    if (!answer || answer instanceof Error) throw answer;
    return answer;
  }

  /** Returns while the scans run, so that a slow one holds up only its own checks. */
  private async plan(probes: readonly Probe[]): Promise<{ answers: Promise<Answers> }[]> {
    const pending = new Map<Probe, Promise<Answers>>();
    for (const scan of planScans(probes)) {
      const answers = this.answer(scan);
      for (const probe of probesOf(scan)) pending.set(probe, answers);
    }
    return probes.map((probe) => ({ answers: pending.get(probe) ?? Promise.resolve(new Map()) }));
  }

  /** A scan that the engine rejects is halved until the probe at fault stands alone. */
  private async answer(scan: Scan): Promise<Answers> {
    try {
      return await this.fetch(scan);
    } catch (error) {
      const isRejected = error instanceof DmfError && error.code === 'query';
      if (!isRejected || scan.outputs.length === 1)
        return new Map(probesOf(scan).map((probe) => [probe, error as Error]));
      const halves = await Promise.all(
        split(scan, Math.ceil(scan.outputs.length / 2)).map((half) => this.answer(half)),
      );
      return new Map(halves.flatMap((half) => [...half]));
    }
  }

  private async fetch(scan: Scan): Promise<Answers> {
    const { connection, groups } = scan.rows;
    const server = await this.run.server(this.run.workspace.named(connection));
    const { rows, now } = await server.select(queryOf(scan));
    const keys = rows.map((row) => groupKey(toCells(row, groups)));
    return new Map(
      scan.outputs.flatMap(({ probes }, index) => {
        const texts = rows.map((row) => row[groups.length + index]);
        const values = new Map(keys.map((key, row) => [key, texts[row] ? exact(texts[row]) : null]));
        return probes.map((probe) => [probe, { now, values }] as const);
      }),
    );
  }
}

const probesOf = ({ outputs }: Scan): Probe[] => outputs.flatMap(({ probes }) => probes);
