import type { Run } from '../connections/run.js';
import { rendererFor } from '../dialects/render/queries.js';
import { planScans, queryOf } from '../planner/index.js';
import type { Probe } from '../sql/probe.js';
import type { Answer, Asker } from './prober.js';

/** A second round may ask something else of each of a thousand groups. */
const MAX_QUERIES = 5;

/** Passes on the probes of one check, and remembers them. */
export class Tracer implements Asker {
  private readonly asked = new Set<Probe>();

  constructor(
    private readonly run: Run,
    private readonly prober: Asker,
  ) {}

  ask(probe: Probe): Promise<Answer> {
    this.asked.add(probe);
    return this.prober.ask(probe);
  }

  /** The queries that would measure it if it shared none. */
  get sql(): string[] {
    const now = BigInt(Date.parse(this.run.measuredAt)) * 1000n;
    return planScans([...this.asked])
      .slice(0, MAX_QUERIES)
      .flatMap((scan) => {
        const { dialect } = this.run.workspace.named(scan.rows.connection);
        try {
          return `${rendererFor(dialect, now).query(queryOf(scan))};`;
        } catch {
          // What the dialect refuses is already the check's error.
          return [];
        }
      });
  }
}
