import mssql from 'mssql';
import { cancellable, LOCK_WAIT_SECONDS } from '../driver-common.js';
import type { Driver, DriverOptions, Result, RowFilter } from '../engine.js';
import { type Hints, UNKNOWN_AUTHORITY, WRONG_HOST, withTlsHint } from '../tls.js';
import { cannotConnect, faultOf, refusesTransaction } from './faults.js';
import { requireQuery } from './guard.js';
import { connect } from './pool.js';
import { streamed } from './results.js';
import type { Settings } from './settings.js';

/** A setting ends with the call that makes it, and the statement is first in its batch, as CREATE VIEW must be. */
export const CALL = `SET LOCK_TIMEOUT ${LOCK_WAIT_SECONDS * 1000}; EXEC sp_executesql @statement`;

const hintsOf = ({ isStrict }: Settings): Hints => [
  [
    /requires encryption/,
    'The server demands TLS: use encrypt=true, with sslrootcert=FILE if its authority is private.',
  ],
  [
    UNKNOWN_AUTHORITY,
    `Name the authority's PEM file with sslrootcert=FILE${isStrict ? '' : ', or accept any certificate with trustServerCertificate=true'}.`,
  ],
  [WRONG_HOST, 'Give the name that the certificate bears as hostNameInCertificate.'],
];

type Session = { request(): mssql.Request };

async function run(
  session: Session,
  statements: readonly string[],
  signal: AbortSignal,
  keep?: RowFilter,
): Promise<Result> {
  let result: Result = { columns: [], rows: [] };
  for (const statement of statements) {
    signal.throwIfAborted();
    const request = session.request().input('statement', mssql.NVarChar(mssql.MAX), statement);
    // Awaited even once cancelled, since only then can the transaction end and free its connection.
    const cancel = () => request.cancel();
    signal.addEventListener('abort', cancel);
    result = await streamed(request, CALL, keep).finally(() => signal.removeEventListener('abort', cancel));
  }
  return result;
}

export async function open(settings: Settings, options: DriverOptions): Promise<Driver> {
  const { pool, close } = await connect(settings, options).catch((error) => {
    throw withTlsHint(cannotConnect(error), hintsOf(settings));
  });

  async function inTransaction(
    end: 'commit' | 'rollback',
    statements: readonly string[],
    signal: AbortSignal,
    keep?: RowFilter,
  ) {
    const transaction = await pool.transaction().begin();
    try {
      const result = await run(transaction, statements, signal, keep);
      await transaction[end]();
      return result;
    } catch (error) {
      // The server may have rolled back already, or be gone.
      await transaction.rollback().catch(() => {});
      throw error;
    }
  }

  /** After an abort, the server gets only a moment to answer. */
  const reported = (work: Promise<Result>, signal: AbortSignal) =>
    cancellable(work, signal, () => {}).catch((error) => {
      throw signal.aborted ? signal.reason : faultOf(error);
    });

  return {
    async read(sql, signal, keep) {
      requireQuery(sql);
      return reported(inTransaction('rollback', [sql], signal, keep), signal);
    },
    write(statements, signal, keep) {
      const work = inTransaction('commit', statements, signal, keep).catch((error) =>
        refusesTransaction(error) ? run(pool, statements, signal, keep) : Promise.reject(error),
      );
      return reported(work, signal);
    },
    close,
  };
}
