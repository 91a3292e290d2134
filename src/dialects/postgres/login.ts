import { TLSSocket } from 'node:tls';
import type { Connection } from 'pg';
import { fault } from '../../core/diagnostic.js';

// libpq's channel_binding and require_auth. Left alone, pg answers whichever request for a password it gets.

export interface LoginRules {
  readonly channelBinding: 'disable' | 'prefer' | 'require';
  /** The ways to log in that `require_auth` allows. Absent where it is not given. */
  readonly methods?: readonly string[];
}

const METHODS = ['password', 'md5', 'gss', 'sspi', 'scram-sha-256', 'oauth', 'none'];

/** The methods that every one of the lists allows. A list names either those it allows, or with `!` those it does not. */
export function allowedMethods(lists: readonly string[]): string[] | undefined {
  const given = lists.filter(Boolean).map((list) => {
    const isNegated = list.startsWith('!');
    const names = list.split(',').map((name) => (isNegated ? /^!(.*)/.exec(name)?.[1] : name));
    if (names.every((name) => name && METHODS.includes(name))) return { isNegated, names };
    throw fault('usage', `require_auth must list some of ${METHODS.join(', ')}, with a ! before all or none`);
  });
  if (given.length === 0) return undefined;
  return METHODS.filter((method) =>
    given.every(({ isNegated, names }) => names.includes(method) !== isNegated),
  );
}

/** By pg's name for the server's request. */
const REQUESTS: Readonly<Record<string, { method: string; words: string }>> = {
  authenticationCleartextPassword: { method: 'password', words: 'asks for the password in clear text' },
  authenticationMD5Password: { method: 'md5', words: 'asks for an MD5 hash of the password' },
  authenticationSASL: { method: 'scram-sha-256', words: 'asks for SCRAM' },
};

/** Hangs up, before pg can answer, on a server that asks for a login that the rules do not allow. */
export function enforce(connection: Connection, { channelBinding, methods }: LoginRules): void {
  const mustBind = channelBinding === 'require';
  if (!mustBind && !methods) return;
  const rule = mustBind ? 'channel_binding=require' : 'require_auth';
  let progress: 'nothing' | 'scram' | 'authenticated' = 'nothing';

  function refusalReason(name: string, mechanisms: readonly string[]): string | undefined {
    const request = REQUESTS[name];
    if (request) {
      const isScram = request.method === 'scram-sha-256';
      progress = isScram ? 'scram' : 'authenticated';
      if (methods?.includes(request.method) === false)
        return `require_auth is set, but the server ${request.words}`;
      if (!mustBind) return undefined;
      if (!isScram) return `${rule} is set, but the server ${request.words}`;
      if (!(connection.stream instanceof TLSSocket)) return `${rule} is set, but the connection has no TLS`;
      if (!mechanisms.includes('SCRAM-SHA-256-PLUS'))
        return `${rule} is set, but the server offers SCRAM without it`;
    }
    // pg checks the proof in this message, by which the server shows that it knows the password too.
    if (name === 'authenticationSASLFinal') progress = 'authenticated';
    if (name !== 'authenticationOk' && name !== 'readyForQuery') return undefined;
    if (progress === 'scram') return `${rule} is set, but the server did not finish SCRAM`;
    if (progress === 'nothing' && (mustBind || !methods?.includes('none')))
      return `${rule} is set, but the server asks for no authentication`;
    return undefined;
  }

  // This event comes before the one that pg acts on.
  connection.on('message', ({ name, mechanisms = [] }) => {
    const reason = refusalReason(name, mechanisms);
    if (!reason) return;
    // Messages that arrived with this one are still handed to pg, and must not complete the login.
    connection.removeAllListeners('readyForQuery');
    connection.stream.destroy(new Error(reason));
  });
}
