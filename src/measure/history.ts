import type { Member } from '../core/report.js';
import type { Hour } from '../trend/hours.js';

/** The stored runs, as far as a run in progress needs them. Series are known by the ids of their results. */
export interface History {
  /** What a check noted at its last stored run. */
  noted(id: string): Promise<unknown>;
  /** To be stored with this run's result. */
  note(id: string, fact: unknown): void;
  /** The members of a family that have not been forgotten, by the ids of their results. */
  members(family: string): Promise<readonly { id: string; member: Member }[]>;
  /** To be ended when this run is stored. */
  forget(id: string): void;
  hours(id: string, since: Date, until: Date): Promise<Hour[]>;
  values(
    ids: readonly string[],
    until: Date,
  ): Promise<ReadonlyMap<string, readonly { at: Date; value: number }[]>>;
}
