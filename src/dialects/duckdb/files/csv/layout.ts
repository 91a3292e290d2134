import type { DataFileSpec } from '../../../../core/data-file.js';
import { fault } from '../../../../core/diagnostic.js';
import { refuseWidth } from '../limits.js';
import { refuseDuplicateNames, shown } from '../names.js';
import { extensionOf } from '../paths.js';
import { readHead, type TextFile } from '../text/file.js';
import { refuseNoHeader, refuseSecondHeader } from './header.js';
import { scanRows } from './rows.js';
import { chooseSplit, isEmpty, isFilled, type Row, type Split, splitAt } from './split.js';

/** How a CSV file is laid out, as its first rows show. */
export interface Layout {
  readonly delimiter: string;
  /** Rows above the data: the header, and any titles and blank lines above that. */
  readonly skip: number;
  /** One a cell; empty where the header gives none. */
  readonly names: readonly string[];
  /** A space follows every delimiter, and is no part of the value. */
  readonly spaced: boolean;
}

const POSSIBLE_DELIMITER = /^[\t -!#-~]$/;
/** A first line by which Excel is told the delimiter. */
const SEP_LINE = /^"?sep=(.)"?(?=[\r\n])/i;
const JSON_START = /^\s*(\[\s*)?\{\s*"[^"]*"\s*:/;

export async function findLayout(file: TextFile, spec: DataFileSpec): Promise<Layout> {
  const split = await splitHead(file, spec.delimiter);
  const { delimiter, above, header, body } = split;
  if (isEmpty(header)) {
    // A quote that never closes hides the header too, and the scan says where.
    await scanRows(file, delimiter, ({ content, line }) => {
      if (content !== 'values') return;
      throw fault('file', `${file.name} has no header near its start: its first value is on line ${line}.`, {
        hint: 'Remove the empty rows and cells before the header.',
      });
    });
    throw fault('file', `${file.name} is empty: it has not even a header.`);
  }
  const names = header.map((cell) => cell.replace(/^ "(.*)" *$/, '$1').trim());
  refuseWidth(file.name, names.length);
  refuseNoHeader(file.name, split, names, spec);
  refuseDuplicateNames(file.name, names.filter(isFilled));
  refuseSecondHeader(file.name, split, spec);

  // Some programs end every row but the header with a delimiter.
  const endsOpen = (row: Row) => row.length === names.length + 1 && row.at(-1) === '';
  if (body.length > 1 && body.every(endsOpen)) names.push('');
  return { delimiter, skip: above.length + 1, names, spaced: isSpaced(split) };
}

async function splitHead(file: TextFile, setting?: string): Promise<Split> {
  const { name } = file;
  const text = (await readHead(file)).toString();
  if (JSON_START.test(text)) {
    throw fault('file', `${name} seems to hold JSON.`, { hint: 'Give it the extension .json.' });
  }
  const head = text.replace(SEP_LINE, '');
  const delimiter = setting ?? SEP_LINE.exec(text)?.[1];
  if (delimiter === undefined) return chooseSplit(name, head, extensionOf(name) === '.tsv' ? '\t' : ',');
  if (POSSIBLE_DELIMITER.test(delimiter)) return splitAt(delimiter, head);
  throw fault('file', `The delimiter of ${name} cannot be ${shown(delimiter)}.`, {
    hint: 'It is one ASCII character other than a quote. Write a tab as "\\t", in double quotes.',
  });
}

function isSpaced({ delimiter, header, body }: Split): boolean {
  const startsWithSpace = (cell: string) => cell.startsWith(' ');
  // A cell that needs quotes cannot have the space inside them.
  const fits = (cell: string) =>
    startsWithSpace(cell) || cell === '' || cell.includes(delimiter) || /["\n]/.test(cell);
  return (
    header.length > 1 &&
    header.slice(1).every(startsWithSpace) &&
    body.every((row) => row.slice(1).every(fits))
  );
}
