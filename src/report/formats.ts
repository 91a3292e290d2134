import type { Report } from '../core/report.js';
import { renderJunit } from './junit.js';
import { renderMarkdown } from './markdown.js';
import { escapeUnit } from './printable.js';
import type { RenderOptions } from './style.js';
import { renderText } from './text.js';

export function renderJson(report: Report, { verbose = false, json }: RenderOptions = {}): string {
  const diagnostics = report.diagnostics.map((found) => (verbose ? found : { ...found, stack: undefined }));
  return jsonText({ ...(json ?? report), diagnostics });
}

/** Serialises to JSON, also escaping the control characters that JSON allows but a terminal would obey. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, escapeUnit)}\n`;
}

export type Renderer = (report: Report, options: RenderOptions) => string;

export const FORMATS: ReadonlyMap<string, Renderer> = new Map([
  ['text', renderText],
  ['json', renderJson],
  ['junit', renderJunit],
  ['markdown', renderMarkdown],
]);
