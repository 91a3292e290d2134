import { createHash } from 'node:crypto';
import type { Target } from '../config/alerts.js';

/** What may be kept of a target. One address in two lists has one id, and so hears of nothing twice. */
export type Contact = Pick<Target, 'service' | 'level' | 'label' | 'owner'> & { readonly id: string };

export function idOf({ level: _, label: __, owner: ___, ...address }: Target): string {
  return createHash('sha256').update(JSON.stringify(address)).digest('hex').slice(0, 16);
}

export function contactOf(target: Target): Contact {
  const { service, level, label, owner } = target;
  return { id: idOf(target), service, level, label, owner };
}

export const titleOf = ({ label, service }: Pick<Contact, 'label' | 'service'>) => `${label} (${service})`;

/** The new id by the old one, where an address took the place of another: the same list, service and owner. */
export function successors(before: readonly Contact[], after: readonly Contact[]): Map<string, string> {
  const missingFrom = (others: readonly Contact[]) => (one: Contact) =>
    !others.some(({ id }) => id === one.id);
  const heirs = new Map<string, string>();
  for (const { id, service, level, owner } of before.filter(missingFrom(after))) {
    const heir = after
      .filter(missingFrom(before))
      .filter((one) => ![...heirs.values()].includes(one.id))
      .find((one) => one.service === service && one.level === level && one.owner === owner);
    if (heir) heirs.set(id, heir.id);
  }
  return heirs;
}
