import { createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';

// Just enough of the TDS protocol for the real driver to log in, call and cancel.

const [RPC, REPLY, ATTENTION, TRANSACTION, LOGIN, PRELOGIN] = [3, 4, 6, 14, 16, 18];
const ACTIONS = { 5: 'begin', 7: 'commit', 8: 'rollback' };

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const int = (size, value) => Buffer.from(new BigInt64Array([BigInt(value)]).buffer).subarray(0, size);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const name = (text) => bytes([text.length], utf16(text));
const token = (type, body) => bytes([type], int(2, body.length), body);
const done = (status = 0, type = 0xfd) => bytes([type], int(2, status), int(2, 0), int(8, 0));

const [CANNOT_ENCRYPT, MUST_ENCRYPT] = [2, 3];
const prelogin = (encryption) =>
  bytes([0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xff], [15, 0, 0, 0, 0, 0], [encryption]);
const packet = (type, body) => bytes([type, 1], int(2, body.length + 8).reverse(), [0, 0, 1, 0], body);
const WELCOME = bytes(
  token(0xe3, bytes([7, 5, 0x09, 0x04, 0xd0, 0, 0x34, 0])),
  token(0xad, bytes([1, 0x74, 0, 0, 4], name('fake'), [15, 0, 0, 0])),
);

export const error = (number, severity, message) =>
  token(
    0xaa,
    bytes(int(4, number), [1, severity], int(2, message.length), utf16(message), [0, 0], int(4, 1)),
  );

/** One row. A column is its name, the bytes of its type and the bytes of its value. */
export const row = (...columns) =>
  bytes(
    [0x81],
    int(2, columns.length),
    ...columns.map(([title, type]) => bytes(int(4, 0), int(2, 1), type, name(title))),
    [0xd1],
    ...columns.map(([, , value]) => bytes([value.length], value)),
    done(1, 0xff),
  );

/** Before TDS 8, the handshake travels inside PRELOGIN packets, and all that follows it outside them. */
function encrypted(socket, tls) {
  let isShakingHands = true;
  const inner = new Duplex({
    read() {},
    write: (data, _, done) => socket.write(isShakingHands ? packet(PRELOGIN, data) : data, () => done()),
  });
  socket.removeAllListeners('data').on('data', (data) => {
    isShakingHands = data[0] === PRELOGIN;
    inner.push(isShakingHands ? data.subarray(8) : data);
  });
  return new TLSSocket(inner, { isServer: true, ...tls });
}

/**
 * `answer` gives the tokens for a statement, or nothing to leave it running.
 * With `tls`, a key and a certificate, the server demands encryption: from the first byte if it `isStrict`.
 */
export async function fakeServer(answer = () => [], loginError = undefined, { tls, isStrict } = {}) {
  const log = [];
  const sockets = new Set();

  function reply(type, body, socket) {
    if (type === PRELOGIN) return prelogin(tls ? MUST_ENCRYPT : CANNOT_ENCRYPT);
    if (type === LOGIN) log.push(body.includes(utf16('opendmf')) ? 'login as opendmf' : 'login');
    if (type === LOGIN) return bytes(loginError ?? WELCOME, done(loginError ? 2 : 0));
    if (type === ATTENTION) log.push('cancel');
    if (type === ATTENTION) return done(0x20);
    if (type === TRANSACTION) log.push(ACTIONS[body.readUInt16LE(body.readUInt32LE(0))]);
    if (type !== RPC || !body.includes(utf16('SET LOCK_TIMEOUT 5000;'))) return done();
    // The statement is the last parameter, in one chunk that four zero bytes end.
    const statement = /[ -~]+$/.exec(body.subarray(body.length % 2, -4).toString('utf16le'))[0];
    log.push(statement);
    const tokens = answer(statement, socket);
    return tokens && bytes(...tokens, done());
  }

  function serve(socket) {
    sockets.add(socket.on('error', () => {}));
    const send = (body) => socket.write(packet(REPLY, body));
    let pending = Buffer.alloc(0);
    socket.on('data', (data) => {
      pending = bytes(pending, data);
      while (pending.length >= 8 && pending.length >= pending.readUInt16BE(2)) {
        const [type, length] = [pending[0], pending.readUInt16BE(2)];
        // The statement that is cancelled ends first.
        if (type === ATTENTION) send(done(2));
        const body = reply(type, pending.subarray(8, length), socket);
        pending = pending.subarray(length);
        if (body) send(body);
        if (type === PRELOGIN && tls && !isStrict) serve(encrypted(socket, tls));
      }
    });
  }

  const server = createServer((socket) =>
    serve(isStrict ? new TLSSocket(socket, { isServer: true, ...tls }) : socket),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    log,
    url: `mssql://dmf:s3cret@127.0.0.1:${server.address().port}/shop`,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
