import { STATUS_CODES } from 'node:http';
import { type DmfError, fault } from '../../core/diagnostic.js';
import type { Reply } from './http.js';
import type { Settings } from './settings.js';

/** One answer of the statement protocol. */
export interface Page {
  readonly nextUri?: string;
  readonly columns?: readonly { readonly name: string; readonly type: string }[];
  readonly data?: readonly (readonly unknown[])[];
  readonly updateType?: string;
  readonly stats?: { readonly state: string };
  readonly error?: Failure;
}

interface Failure {
  readonly message?: string;
  readonly errorName: string;
}

/** Failures that are not the query's fault, so that splitting it would not help. */
const CLUSTER_FAILURES =
  /^(SERVER_|REMOTE_|PAGE_TRANSPORT_|ABANDONED_|ADMINISTRATIVELY_|USER_CANCELED|NO_NODES_|TOO_MANY_REQUESTS_|QUERY_QUEUE_FULL|QUERY_REJECTED)/;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi;

/** A statement that fails still answers 200, with the error in the body. */
export function readPage(reply: Reply, settings: Settings): Page {
  if (reply.status !== 200) throw refusalOf(reply, settings);
  const page = parse(reply.body);
  if (page?.error) throw faultOf(page.error);
  // Anything less would pass for a complete result.
  if (page?.nextUri || page?.stats?.state === 'FINISHED') return page;
  throw fault('connection', 'the answer is not a result from Trino');
}

/** Integers too long for a double are read as text. */
function parse(json: string): Page | undefined {
  try {
    return JSON.parse(json.replace(STRING_OR_NUMBER, (token) => token.replace(/^-?\d{16,}$/, '"$&"')));
  } catch {
    return undefined;
  }
}

function faultOf({ errorName, message = errorName }: Failure): DmfError {
  const line = message.replace(/^line \d+:\d+: /, '').replace(/\s*\n\s*/g, ' ');
  if (errorName === 'EXCEEDED_TIME_LIMIT') return fault('timeout', line);
  return fault(CLUSTER_FAILURES.test(errorName) ? 'connection' : 'query', line);
}

function refusalOf({ status, headers, body }: Reply, { password, token }: Settings): DmfError {
  const lead = status === 401 || status === 403 ? 'the login was refused' : 'the request was refused';
  // Trino gives its reason as a line of plain text. A proxy may repeat the request there, secrets included.
  const isReason =
    String(headers['content-type']).startsWith('text/plain') &&
    /^.{1,200}$/.test(body.trim()) &&
    ![password, token, 'Basic '].some((secret) => secret && body.includes(secret));
  return fault('connection', `${lead} (HTTP ${status}): ${isReason ? body.trim() : STATUS_CODES[status]}`);
}
