import stringWidth from 'fast-string-width';
import { hidePasswords } from '../config/passwords.js';
import type { Diagnostic } from '../core/diagnostic.js';
import type { Span } from '../core/span.js';
import { paragraphs } from './layout.js';
import { printable, printableLines } from './printable.js';
import { type Color, paletteOf, type RenderOptions } from './style.js';
import { placeText } from './words.js';

const COLORS: Readonly<Record<Diagnostic['severity'], Color>> = {
  error: 'red',
  warning: 'yellow',
  notice: 'cyan',
};

/** How much of a long line to show on each side of where the fault starts. */
const CONTEXT_WIDTH = 100;

/** How much to search for passwords: more than is shown, but not all of a generated file that is one line. */
const SCANNED_LENGTH = 4096;

export function renderDiagnostics(diagnostics: readonly Diagnostic[], options: RenderOptions = {}): string {
  return paragraphs(diagnostics.map((found) => renderDiagnostic(found, options)));
}

/** Formats a diagnostic on one line, for a log or a web page. */
export function diagnosticLine({ file, span, message, hint }: Diagnostic): string {
  const place = placeText(file, span?.start);
  return hidePasswords([place && `${place}:`, message, hint].filter(Boolean).join(' '));
}

export function renderDiagnostic(found: Diagnostic, options: RenderOptions = {}): string {
  const { severity, message, hint, file, span, stack } = found;
  const palette = paletteOf(options);
  const paint = palette[COLORS[severity]];
  const place = printable(placeText(file, span?.start));
  const cause = printableLines(message).join('\n  ');
  const lines = [`${place && `${palette.bold(place)}: `}${palette.bold(paint(severity))}: ${cause}`];

  const source = options.sources?.find((candidate) => candidate.file === file);
  if (source && span) {
    const { line, indent, width } = excerpt(source.text, span);
    const number = String(span.start.line);
    lines.push(
      `  ${palette.dim(`${number} |`)} ${line}`.trimEnd(),
      `  ${palette.dim(`${' '.repeat(number.length)} |`)} ${' '.repeat(indent)}${paint('^'.repeat(width))}`,
    );
  }
  if (hint) lines.push(`  ${palette.cyan('hint')}: ${printableLines(hint).join('\n    ')}`);
  if (stack && options.verbose) lines.push(printableLines(hidePasswords(stack)).join('\n'));
  return lines.join('\n');
}

/** The line on which a span starts, and the cells of it to mark. */
function excerpt(text: string, { start, end }: Span): { line: string; indent: number; width: number } {
  const lineStart = start.offset - Math.min(start.column - 1, SCANNED_LENGTH);
  const written = /^[^\r\n]*/.exec(text.slice(lineStart, start.offset + SCANNED_LENGTH))?.[0] ?? '';
  const line = display(written);
  const from = Math.min(line.length, display(written.slice(0, start.offset - lineStart)).length);
  const to = Math.min(from + CONTEXT_WIDTH, display(written.slice(0, end.offset - lineStart)).length);

  const before = from > CONTEXT_WIDTH ? `...${line.slice(from - CONTEXT_WIDTH, from)}` : line.slice(0, from);
  const after =
    line.length > from + CONTEXT_WIDTH ? `${line.slice(from, from + CONTEXT_WIDTH)}...` : line.slice(from);
  return {
    line: printable(before + after),
    indent: stringWidth(before),
    width: Math.max(1, stringWidth(line.slice(from, to))),
  };
}

function display(written: string): string {
  return printable(hidePasswords(written).replaceAll('\t', '  '));
}
