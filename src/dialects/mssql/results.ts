import type mssql from 'mssql';
import { formatDate, formatInstant, formatLocal } from '../../core/time.js';
import type { Result, Row, RowFilter } from '../engine.js';
import { readMssqlType } from './types.js';

/** What mssql gives in its array mode, which its own typings do not describe. */
type Column = { name: string; type?: { declaration?: string } };

/** Only native text gives times: our own queries fetch them as microseconds. */
function timeText(time: Date & { nanosecondsDelta?: number }, native: string): string {
  // Despite its name, the delta is in seconds.
  const micros =
    BigInt(time.getTime()) * 1000n + BigInt(Math.floor((time.nanosecondsDelta ?? 0) * 1e6 + 0.05));
  if (native === 'date') return formatDate(micros);
  if (native === 'time') return formatLocal(micros).replace(/.* /, '');
  return native === 'datetimeoffset' ? formatInstant(micros) : formatLocal(micros);
}

function textOf(value: unknown, native = ''): string | null {
  if (value === null) return null;
  if (value instanceof Date) return timeText(value, native);
  if (Buffer.isBuffer(value)) return `0x${value.toString('hex')}`;
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Takes the rows one by one. A request that streams reports its errors only as events. */
export async function streamed(request: mssql.Request, sql: string, keep?: RowFilter): Promise<Result> {
  let result: Result & { rows: Row[] } = { columns: [], rows: [] };
  const errors: Error[] = [];
  request.stream = true;
  request
    .on('recordset', (described: Column[]) => {
      const columns = described.map(({ name, type }) => ({
        name,
        type: readMssqlType(type?.declaration ?? ''),
      }));
      result = { columns, rows: [] };
    })
    .on('row', (values: unknown[]) => {
      const row = values.map((value, index) => textOf(value, result.columns[index]?.type.native));
      if (!keep || keep(row, () => result.columns)) result.rows.push(row);
    })
    .on('error', (error) => errors.push(error));
  await request.query(sql);
  const error = errors.pop();
  if (error) throw Object.assign(error, { precedingErrors: errors });
  return result;
}
