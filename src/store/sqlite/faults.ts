import { type DmfError, fault, messageOf } from '../../core/diagnostic.js';

const NAME_ANOTHER = 'It was left as it is. Name another file with --store.';
const RESTORE = 'It was left as it is. Restore it from a backup, or move it away to start a new history.';
const FREE_SPACE =
  'Earlier runs are safe. Free some space, and set history.retain in dmf.yml to bound the store.';
const STORE_ELSEWHERE = 'Name another file with --store, or keep no history with --no-store.';

/** A reason and a hint for each code of SQLite, of the system, or of a `UnusableFile`. */
const CAUSES: readonly [RegExp, string, string][] = [
  [/^FOREIGN$/, 'it is a SQLite file of another program', NAME_ANOTHER],
  [/^NEWER$/, 'a newer version of opendmf wrote it', 'It was left as it is. Upgrade opendmf.'],
  [/NOTADB/, 'it is damaged, or is no history store', RESTORE],
  [/CORRUPT/, 'it is damaged', RESTORE],
  [/^SQLITE_ERROR$/, 'its tables are damaged, or were changed by hand', RESTORE],
  [/FULL|ENOSPC|EDQUOT/, 'the disk is full', FREE_SPACE],
  [/IOERR_WRITE|EFBIG/, 'the disk refused a write, and may be full', FREE_SPACE],
  [/BUSY/, 'another process keeps it locked', 'End any long query or open transaction on it.'],
  [/READONLY|EACCES|EPERM|EROFS/, 'it or its folder is read-only', STORE_ELSEWHERE],
  [/EISDIR/, 'it is a folder', STORE_ELSEWHERE],
  [/ENOTDIR|EEXIST/, 'a file stands where its folder should be', STORE_ELSEWHERE],
];

/** Thrown for a file that must not be written to. */
export class UnusableFile extends Error {
  constructor(readonly code: 'FOREIGN' | 'NEWER' | 'NOTADB' | 'CORRUPT') {
    super(code);
  }
}

export const isBusy = (error: unknown): boolean => /BUSY/.test(Object(error).code);

export function storeFault(action: 'read' | 'write', path: string, error: unknown): DmfError {
  const { code = '' } = error as { code?: string };
  const [, reason = messageOf(error), hint = STORE_ELSEWHERE] =
    CAUSES.find(([codes]) => codes.test(code)) ?? [];
  return fault(isBusy(error) ? 'timeout' : 'file', `Cannot ${action} the history store ${path}: ${reason}`, {
    hint,
  });
}
