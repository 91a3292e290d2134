import type { Cell } from '../../core/report.js';
import type { StoredResult } from '../result.js';

const isFigure = (cell: Cell): cell is string | number =>
  typeof cell === 'string' ? /\d/.test(cell) : Number.isFinite(cell);

/**
 * Splits details into a template, which many results share, and the figures that change from run to run.
 * In the template, `[2]` stands for a figure by its index, and `["value"]` and `["ratio"]` for the result's own.
 */
export function packDetails({ details, value, ratio }: Pick<StoredResult, 'details' | 'value' | 'ratio'>) {
  const figures: (string | number)[] = [];
  const entries = Object.entries(details).map(([name, cell]) => {
    if (!isFigure(cell)) return [name, cell];
    if (cell === value) return [name, ['value']];
    if (cell === ratio) return [name, ['ratio']];
    return [name, [figures.push(cell) - 1]];
  });
  return {
    template: entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : null,
    figures: figures.length > 0 ? JSON.stringify(figures) : null,
  };
}

export function unpackDetails(
  template: string | null,
  figures: string | null,
  own: Pick<StoredResult, 'value' | 'ratio'>,
): StoredResult['details'] {
  const cells: Record<string, Cell | [number | 'value' | 'ratio']> = JSON.parse(template ?? '{}');
  const values: Record<string, Cell> = { ...JSON.parse(figures ?? '[]'), ...own };
  return Object.fromEntries(
    Object.entries(cells).map(([name, cell]) => [
      name,
      Array.isArray(cell) ? (values[cell[0]] ?? null) : cell,
    ]),
  );
}
