import type { Target } from '../config/alerts.js';
import { digestOf } from '../config/digest.js';

/** A target without its secrets. One address in two lists has one id, and so gets no alert twice. */
export type StoredTarget = Pick<Target, 'service' | 'level' | 'label' | 'owner'> & { readonly id: string };

export function idOf({ level: _, label: __, owner: ___, ...address }: Target): string {
  return digestOf(address, 16);
}

export function storedTargetOf(target: Target): StoredTarget {
  const { service, level, label, owner } = target;
  return { id: idOf(target), service, level, label, owner };
}

export const titleOf = ({ label, service }: Pick<StoredTarget, 'label' | 'service'>) =>
  `${label} (${service})`;

/** PagerDuty holds an incident open until it is resolved. The other services only take messages. */
export const hasIncidents = ({ service }: StoredTarget) => service === 'pagerduty';

/** The new id by the old one, where an address took the place of another: the same list, service and owner. */
export function replacedIds(
  before: readonly StoredTarget[],
  after: readonly StoredTarget[],
): Map<string, string> {
  const missingFrom = (others: readonly StoredTarget[]) => (one: StoredTarget) =>
    !others.some(({ id }) => id === one.id);
  const newIds = new Map<string, string>();
  for (const { id, service, level, owner } of before.filter(missingFrom(after))) {
    const replacement = after
      .filter(missingFrom(before))
      .filter((one) => ![...newIds.values()].includes(one.id))
      .find((one) => one.service === service && one.level === level && one.owner === owner);
    if (replacement) newIds.set(id, replacement.id);
  }
  return newIds;
}
