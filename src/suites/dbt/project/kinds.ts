import type { Kind } from '../../../config/values.js';

export const ANY_TEXT: Kind<string> = { wanted: 'text', read: (text) => text };

/** A Boolean, which environment variables and profiles give as text. */
export const FLAG: Kind<boolean> = {
  wanted: 'true or false',
  read: (text) =>
    /^(true|yes|on|false|no|off)$/i.test(text.trim()) ? /^(t|y|on)/i.test(text.trim()) : undefined,
};

export const WHOLE: Kind<number> = {
  wanted: 'a whole number that is not negative',
  read: (text) => (/^\d{1,15}(\.0*)?$/.test(text.trim()) ? Number(text) : undefined),
};

export function isMapping(data: unknown): data is Readonly<Record<string, unknown>> {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
