import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { diagnosticsOf, fault, messageOf } from '../../core/diagnostic.js';
import { diagnosticLine } from '../../report/diagnostics.js';
import { hasToken, isLoopback, isOwnHost } from './access.js';
import { type Answer, plain, type Routes } from './routes.js';

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  readonly token?: string;
  /** Names under which a proxy on this machine passes requests on. */
  readonly allowedHosts: readonly string[];
}

export interface HttpServer {
  readonly url: string;
  /** Until this is called, every request is told to come back. */
  open(routes: Routes): void;
  close(): Promise<void>;
}

const ALWAYS = {
  'Cache-Control': 'no-store',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'X-Frame-Options': 'DENY',
};

export async function listen(options: ListenOptions): Promise<HttpServer> {
  const { host, port, token } = options;
  const refuse = (error: unknown): never => {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw fault(
      'usage',
      `Cannot listen on ${host}, port ${port}: ${isTaken ? 'the port is in use' : messageOf(error)}`,
      {
        hint: 'Choose another with --port or --host.',
      },
    );
  };
  const { address } = await lookup(host).catch(refuse);
  const isLocal = isLoopback(address);
  if (!isLocal && token === undefined) {
    throw fault('usage', `Other machines can reach ${host}, so it needs a token`, {
      hint: 'Set DMF_TOKEN, or leave out --host to listen on 127.0.0.1 only.',
    });
  }

  let routes: Routes | undefined;
  const server = createServer(async (request, response) => {
    const { status, headers, body } =
      refusalOf(request, options, isLocal) ?? (await answerTo(request, routes));
    response.writeHead(status, { ...ALWAYS, ...headers }).end(body);
  });
  await once(server.listen(port, address), 'listening').catch(refuse);
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`,
    open(given) {
      routes = given;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function refusalOf(
  { headers, method }: IncomingMessage,
  options: ListenOptions,
  isLocal: boolean,
): Answer | undefined {
  if (isLocal && !isOwnHost(headers, [options.host, ...options.allowedHosts]))
    return plain(403, 'This Host is not allowed. Behind a proxy, name it with --allow-host.');
  if (options.token !== undefined && !hasToken(headers, options.token)) {
    const challenge = { 'WWW-Authenticate': 'Basic realm="dmf", charset="UTF-8"' };
    return plain(401, 'Give the token as a bearer token, or as the password of any user.', challenge);
  }
  if (method !== 'GET' && method !== 'HEAD')
    return plain(405, 'Every route is read-only.', { Allow: 'GET, HEAD' });
  return undefined;
}

async function answerTo({ url = '', headers }: IncomingMessage, routes?: Routes): Promise<Answer> {
  if (!routes) return plain(503, 'Starting.');
  const [path = '', query] = url.split('?');
  try {
    return (
      (await routes.get(path)?.(new URLSearchParams(query), headers)) ??
      plain(404, `The routes are ${[...routes.keys()].join(', ')}.`)
    );
  } catch (error) {
    return plain(500, diagnosticsOf(error).map(diagnosticLine).join(' '));
  }
}
