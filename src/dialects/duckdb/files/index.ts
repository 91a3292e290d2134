import { stat } from 'node:fs/promises';
import type { DataFileSpec } from '../../../core/data-file.js';
import { type Diagnostic, fault } from '../../../core/diagnostic.js';
import { latest } from '../../../core/time.js';
import type { FileTable, Loaded } from '../../engine.js';
import { stageCsv } from './csv/stage.js';
import { causeOf, isEngineError, isOutOfRoom, type Job, type Run } from './job.js';
import { stageJson } from './json/stage.js';
import { stageParquet } from './parquet.js';
import { type Format, findFiles, formatOf } from './paths.js';
import { createView, type Staged } from './view.js';

const STAGES: Record<Format, (files: readonly string[], job: Job) => Promise<Staged>> = {
  csv: stageCsv,
  json: stageJson,
  parquet: stageParquet,
};

/**
 * Makes a view with typed columns over a file or a glob. Its staging tables go in the same schema.
 * A column with no values has the type "NULL"; one that stays text against appearances says why in its comment.
 */
export async function loadDataFile(
  spec: DataFileSpec,
  target: FileTable,
  run: Run,
  signal: AbortSignal,
): Promise<Loaded> {
  const job: Job = { spec, target, run, signal, notices: [] };
  try {
    const files = await findFiles(job);
    const stats = await Promise.all(files.map((file) => stat(file, { bigint: true })));
    await createView(await STAGES[formatOf(files)](files, job), job);
    const facts = {
      modifiedAt: latest(stats.map(({ mtimeNs }) => mtimeNs / 1000n)),
      bytes: stats.reduce((total, { size }) => total + size, 0n),
    };
    return { facts, notices: job.notices.filter(isFirstOfItsKind) };
  } catch (error) {
    if (isOutOfRoom(error)) {
      throw fault('file', `${spec.path} does not fit in memory and the temporary folder: ${causeOf(error)}`, {
        hint: 'Point TMPDIR at a disk with more room, or save the data as Parquet, which is read in place.',
      });
    }
    if (isEngineError(error)) throw fault('file', `Cannot read ${spec.path}: ${causeOf(error)}`);
    if (isSystemError(error)) throw fault('file', `Cannot read ${spec.path}: ${error.message}`);
    throw error;
  }
}

/** The files of a glob tend to have the same habits. */
function isFirstOfItsKind({ hint }: Diagnostic, index: number, all: readonly Diagnostic[]): boolean {
  return all.findIndex((other) => other.hint === hint) === index;
}

/** From the file system or from zlib. */
function isSystemError(error: unknown): error is Error {
  return error instanceof Error && 'errno' in error;
}
