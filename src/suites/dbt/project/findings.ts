import { type Diagnostic, DmfError, isError, throwIfAny } from '../../../core/diagnostic.js';

/** Gathers faults and warnings, each once: many tables may inherit the same mistake. */
export class Findings {
  private readonly found = new Map<string, Diagnostic>();

  readonly add = (finding: Diagnostic): void => {
    this.found.set([finding.file, finding.span?.start.offset, finding.message].join('\n'), finding);
  };

  get warnings(): Diagnostic[] {
    return [...this.found.values()].filter((finding) => !isError(finding));
  }

  /** Keeps the faults of a step for later, so that the user sees all of them at once. */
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
