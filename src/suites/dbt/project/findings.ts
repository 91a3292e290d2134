import { type Diagnostic, DmfError, isError, throwIfAny } from '../../../core/diagnostic.js';

/** Collects errors and warnings, each once, since many tables may inherit the same mistake. */
export class DiagnosticSet {
  private readonly found = new Map<string, Diagnostic>();

  readonly add = (diagnostic: Diagnostic): void => {
    this.found.set(
      [diagnostic.file, diagnostic.span?.start.offset, diagnostic.message].join('\n'),
      diagnostic,
    );
  };

  get warnings(): Diagnostic[] {
    return [...this.found.values()].filter((diagnostic) => !isError(diagnostic));
  }

  /** Runs a step and saves its errors for later, so that the user sees all of them at once. */
  gather<Result>(step: () => Result[]): Result[] {
    const result = attempt(step);
    if (!(result instanceof DmfError)) return result;
    result.diagnostics.forEach(this.add);
    return [];
  }

  throwFaults(): void {
    throwIfAny([...this.found.values()].filter(isError));
  }
}

export function attempt<Result>(step: () => Result): Result | DmfError {
  try {
    return step();
  } catch (error) {
    if (error instanceof DmfError) return error;
    throw error;
  }
}
