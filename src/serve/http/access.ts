import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(address: string): boolean {
  return isIP(address) !== 0 && LOOPBACK.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

/** A page on the web can point a name of its own at this machine, and would then be let to read the answers. */
export function isOwnHost({ host = '' }: IncomingHttpHeaders, names: readonly string[]): boolean {
  const [, bracketed, plain] = /^(?:\[([^\]]+)\]|([^:]+))(?::\d+)?$/.exec(host.toLowerCase()) ?? [];
  const name = bracketed ?? plain ?? '';
  return isLoopback(name) || ['localhost', ...names].some((own) => own.toLowerCase() === name);
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** As a bearer token or, from a browser, as the password of any user. */
export function hasToken({ authorization = '' }: IncomingHttpHeaders, token: string): boolean {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.*)$/i.exec(authorization) ?? [];
  const given = /basic/i.test(scheme)
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : value;
  return timingSafeEqual(digest(given), digest(token));
}
