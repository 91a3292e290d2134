import type { Cell, Member } from '../core/report.js';
import type { Latest, Store } from '../store/index.js';
import { ownResults } from '../store/latest.js';

/** The stored runs, as one run reads them. One that cannot be read has no members, and is an error of the checks that look back. */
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

/** The family of a pipeline whose stored result does not name its metadata table. */
export const ANY_PIPELINES = 'pipelines';

/** A cell at the end of a name, as in `[region = 'EU', n = 5]`. */
const CELL = / = ('(?:[^']|'')*'|[-+.\w]+)(?=, |\]$)/g;

const cellOf = (text: string): Cell =>
  text.startsWith("'") ? text.slice(1, -1).replaceAll("''", "'") : JSON.parse(text.toLowerCase());

/** Older results were stored without their member, which their names tell. */
function memberOf({ kind, name, status, at, details, background = {} }: Latest): Member | undefined {
  const { member, table, parents: [family] = [] } = background;
  if (member) return member;
  const seen = { seenAt: new Date(at).toISOString(), wasFailing: status === 'fail' };
  if (kind === 'pipeline') {
    const { owner, slaMinutes } = details;
    const sla = typeof slaMinutes === 'number' ? String(slaMinutes * 60) : undefined;
    return { family: ANY_PIPELINES, key: [name], ...seen, owner: owner?.toString(), sla };
  }
  if (!family || !table) return undefined;
  const [, group] = /\) \[(.*\])$/s.exec(name) ?? [];
  if (group === undefined) return { family, key: [table.replace(/^.*\./, '')], ...seen };
  try {
    return { family, key: [...group.matchAll(CELL)].map(([, text = '']) => cellOf(text)), ...seen };
  } catch {
    return undefined;
  }
}
