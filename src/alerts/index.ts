import type { AlertSettings } from '../config/alerts.js';
import type { Observation } from '../history/observation.js';
import type { Store } from '../history/store.js';

export interface DeliveryStatus {
  /** A sentence for each target that is failing. */
  readonly problems: string[];
  readonly queued: number;
}

/** The shape only: nothing is decided or sent yet. */
export class Alerter {
  constructor(
    readonly store: Store,
    public settings: AlertSettings,
    readonly log: (line: string) => void,
  ) {}

  configure(settings: AlertSettings): void {
    this.settings = settings;
  }

  observe(_at: number, _observations: readonly Observation[]): void {}

  retire(_ids: readonly string[]): void {}

  async run(_signal: AbortSignal): Promise<void> {}

  async flush(_seconds = 10): Promise<DeliveryStatus> {
    return this.status();
  }

  status(): DeliveryStatus {
    return { problems: [], queued: 0 };
  }
}
