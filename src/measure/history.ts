import type { Member } from '../core/report.js';
import type { Store } from '../store/index.js';
import { ownResults } from '../store/latest.js';
import { memberOf } from '../store/members.js';

/** The stored runs, as one run reads them. A store that cannot be read is an error of the checks that need it. */
export class History {
  /** The ids of the results to end when this run is stored. */
  readonly expired = new Set<string>();
  private known?: Promise<{ id: string; member: Member }[]>;

  /** `current` gives the state with the changes that wait to be stored, and does not throw. */
  constructor(
    readonly store: Pick<Store, 'note' | 'hours' | 'points' | 'extent'>,
    private readonly current: Pick<Store, 'state'>,
  ) {}

  /** The members of a family that have not been forgotten, with the ids of their results. */
  async members(family: string) {
    this.known ??= this.current.state().then((state) =>
      ownResults(state).flatMap((latest) => {
        const member = memberOf(latest);
        return member ? { id: latest.series, member } : [];
      }),
    );
    return (await this.known).filter(({ member }) => member.family === family);
  }
}
