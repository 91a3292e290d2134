import type { Address } from '../../config/alerts.js';
import type { Message } from '../message.js';

/** A `cause` is safe to show and to keep: it never repeats an address, nor a receiver's free text. */
export type DeliveryResult =
  | { readonly kind: 'delivered' }
  | {
      readonly kind: 'failed';
      readonly cause: string;
      readonly waitSeconds?: number;
      /** The addresses to try again, where others have the mail. */
      readonly to?: readonly string[];
    }
  | { readonly kind: 'refused' | 'partlyRefused'; readonly cause: string };

export type Send<Service extends Address['service']> = (
  address: Address & { readonly service: Service },
  message: Message,
  signal: AbortSignal,
) => Promise<DeliveryResult>;

/** The text of a network error may hold the address, so only its code is told. */
export function failureOf(error: unknown, signal: AbortSignal): DeliveryResult {
  if (signal.aborted) return { kind: 'failed', cause: 'no answer in time' };
  const { code, cause, message } = Object(error);
  if (/\bcertificate\b/.test(cause?.message ?? message))
    return { kind: 'failed', cause: 'a certificate that is not trusted' };
  const found = cause?.code ?? code;
  return { kind: 'failed', cause: typeof found === 'string' ? found : 'no connection' };
}
