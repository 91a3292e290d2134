import type { Report } from '../core/report.js';
import { escapeUnit } from './printable.js';
import type { RenderOptions } from './style.js';

export function renderJson(report: Report, { verbose = false, json }: RenderOptions = {}): string {
  const diagnostics = report.diagnostics.map((found) => (verbose ? found : { ...found, stack: undefined }));
  return jsonText({ ...(json ?? report), diagnostics });
}

/** Serialises to JSON, also escaping the control characters that JSON allows but a terminal would obey. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, escapeUnit)}\n`;
}
