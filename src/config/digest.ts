import { hash } from 'node:crypto';

/** The start of the SHA-256 of a value's JSON, in hex. Stored ids are made with it, so it must not change. */
export const digestOf = (value: unknown, length = 12): string =>
  hash('sha256', JSON.stringify(value)).slice(0, length);
