import type { Span } from './span.js';

/** Errors in the input, found before anything is executed. */
type RequestCode =
  'usage' | 'config' | 'syntax' | 'signature' | 'unsupported' | 'read-only' | 'nothing-to-run';

/** Errors that arise while executing or measuring. */
const RUNTIME_CODES = [
  'name',
  'type',
  'file',
  'connection',
  'query',
  'timeout',
  'cancelled',
  'internal',
] as const;

/** Warnings and notices, which never stop a run. */
type RemarkCode = 'skipped' | 'never-met' | 'never-false';

export type DiagnosticCode = RequestCode | (typeof RUNTIME_CODES)[number] | RemarkCode;

export interface Diagnostic {
  readonly code: DiagnosticCode;
  readonly severity: 'error' | 'warning' | 'notice';
  readonly message: string;
  readonly hint?: string;
  readonly file?: string;
  readonly span?: Span;
  /** The database that could not be reached, without credentials. */
  readonly unreachable?: string;
  /** The stack trace, which only an internal error has. */
  readonly stack?: string;
}

export type Context = Pick<Diagnostic, 'hint' | 'file' | 'span' | 'unreachable'>;

export function diagnostic(code: DiagnosticCode, message: string, context: Context = {}): Diagnostic {
  return { code, severity: 'error', message: withFullStop(message), ...context };
}

export function warning(code: DiagnosticCode, message: string, context: Context = {}): Diagnostic {
  return { ...diagnostic(code, message, context), severity: 'warning' };
}

export function notice(message: string, context: Context = {}): Diagnostic {
  return { ...diagnostic('skipped', message, context), severity: 'notice' };
}

/** Adds a missing full stop, since engines punctuate their messages differently. */
export const withFullStop = (text: string): string => (/[.?!]$/.test(text) ? text : `${text}.`);

export function isError({ severity }: Diagnostic): boolean {
  return severity === 'error';
}

export function isRuntimeFault({ code }: Diagnostic): boolean {
  return RUNTIME_CODES.some((runtime) => runtime === code);
}

/** A fault that the user can act on. Anything else that is thrown is a bug. */
export class DmfError extends Error {
  override readonly name = 'DmfError';

  constructor(readonly diagnostics: readonly [Diagnostic, ...Diagnostic[]]) {
    super(diagnostics.map(({ message }) => message).join('\n'));
  }

  get code(): DiagnosticCode {
    return this.diagnostics[0].code;
  }
}

export function fault(code: DiagnosticCode, message: string, context?: Context): DmfError {
  return new DmfError([diagnostic(code, message, context)]);
}

export function throwIfAny([first, ...others]: readonly Diagnostic[]): void {
  if (first) throw new DmfError([first, ...others]);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The diagnostics for anything thrown. `place` supplies the file and span where they are missing. */
export function diagnosticsOf(error: unknown, place: Context = {}): Diagnostic[] {
  if (error instanceof DmfError) return error.diagnostics.map((found) => withPlace(found, place));
  const stack = error instanceof Error ? error.stack : undefined;
  return [{ ...diagnostic('internal', `Internal error: ${messageOf(error)}`, place), stack }];
}

function withPlace(found: Diagnostic, place: Context): Diagnostic {
  return { ...found, file: found.file ?? place.file, span: found.span ?? place.span };
}

/** Fills in a DmfError's missing file and span. Any other error is returned unchanged, with its stack. */
export function located(error: unknown, place: Context): unknown {
  if (!(error instanceof DmfError)) return error;
  const [first, ...others] = error.diagnostics;
  return new DmfError([withPlace(first, place), ...others.map((other) => withPlace(other, place))]);
}
