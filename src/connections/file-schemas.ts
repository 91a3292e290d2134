import { DmfError, fault } from '../core/diagnostic.js';

/** Each reading of a data file gets a schema whose name starts so, and that goes when its run ends. */
export const FILE_SCHEMA_PREFIX = 'dmf_file_';

const LOST_FILE = new RegExp(`(pattern|schema) "${FILE_SCHEMA_PREFIX}\\d+`);

/** A view outlives the schema of a file that it reads, and the engine then names that schema. */
export function explainLostFile(error: unknown): unknown {
  if (!(error instanceof DmfError) || !LOST_FILE.test(error.message)) return error;
  return fault('file', 'This reads a view of a data file, which works only in the run that made it', {
    hint: 'Use CREATE TABLE ... AS SELECT to keep the rows, or read the file itself.',
  });
}
