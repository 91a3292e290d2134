import { fault } from '../core/diagnostic.js';
import { MEMORY } from '../dialects/index.js';
import type { Connection } from './connection.js';

export function requireWritable({ name, target, options }: Connection, isCurrent: boolean): void {
  if (options.isWritable) return;
  const otherWay = options.isMarkedReadOnly
    ? `The connection ${name} is marked read_only in dmf.yml.`
    : `To change ${target.description} itself, pass ${isCurrent ? '' : `--db ${name} `}--allow-writes.`;
  throw fault('read-only', `This statement would write to ${target.description}, which is read-only`, {
    hint: `To try it on a scratch database, pass --db ${MEMORY}. ${otherWay}`,
  });
}
