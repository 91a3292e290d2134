import type { DataFileSpec } from '../../../../core/data-file.js';
import { fault } from '../../../../core/diagnostic.js';
import { isDeclared } from '../declared.js';
import { shown } from '../names.js';
import { isFilled, isValue, type Row, type Split, startsWithValue } from './split.js';

// What stands where the header should, and is not one.

/** Kinds of value that are seldom the name of a column. */
const FORMS = [
  /^(19|20)\d\d$/,
  /^[-+]?\d[\d.,]*$/,
  /^\d+[-/]\d+[-/]\d+([ T].*)?$/,
  /^(true|false)$/i,
  /^[^@\s]+@[^@\s]+\.\w+$/,
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
];

const formOf = (cell = ''): number => FORMS.findIndex((form) => form.test(cell.trim()));

/** Taken for names, the first row of data would escape every check. */
export function refuseNoHeader(file: string, split: Split, names: Row, spec: DataFileSpec): void {
  const { delimiter, header } = split;
  if (isDeclared(spec, names[0] ?? '') || !(startsWithValue(header) || isLikeItsBody(split))) return;
  throw fault('file', `${file} seems to have no header: it starts with ${shown(header.join(delimiter))}.`, {
    hint: 'Add a line that names the columns. If that is one, declare its first column under columns in dmf.yml.',
  });
}

/** Wherever the cells of a column have a form, its first has that form too. Years above amounts do not. */
function isLikeItsBody({ header, body }: Split): boolean {
  const telling = header.flatMap((cell, index) => {
    const below = body
      .map((row) => row[index])
      .filter(isFilled)
      .map(formOf);
    const tells = isFilled(cell) && below.length > 0 && !below.includes(-1);
    return tells ? [{ cell, isAlike: below.includes(formOf(cell)) }] : [];
  });
  return (
    telling.length > 0 &&
    telling.every(({ isAlike }) => isAlike) &&
    !isSeries(telling.map(({ cell }) => cell))
  );
}

/** Such as the months of a wide table: 1, 2, 3. */
function isSeries(cells: Row): boolean {
  return cells.length > 2 && cells.every((cell, index) => Number(cell) === Number(cells[0]) + index);
}

/** Units or further names under the header: words, and no values, above columns of numbers. */
export function refuseSecondHeader(
  file: string,
  { delimiter, header, body }: Split,
  spec: DataFileSpec,
): void {
  const [first = [], ...rest] = body;
  if (rest.length < 2 || first.some(isValue)) return;
  const labelled = header.flatMap((name, index) => {
    const below = rest.map((row) => row[index]).filter(isFilled);
    const isLabel = isFilled(first[index]) && below.length > 0 && below.every(isValue);
    return isLabel ? [{ name: name.trim() || `column${index + 1}`, label: first[index] }] : [];
  });
  // `Ann,NA,NA` is data; the same word twice in a row with no first cell is not, nor one word in an empty row.
  const labels = labelled.map(({ label }) => label);
  const isAlone =
    labels.length === 1 && first.length > 2 && !isFilled(first[0]) && first.filter(isFilled).length === 1;
  if (!isAlone && (isFilled(first[0]) ? new Set(labels).size : labels.length) < 2) return;
  if (labelled.some(({ name }) => isDeclared(spec, name))) return;
  throw fault(
    'file',
    `${file} seems to have a second row of names or units: ${shown(first.join(delimiter))}.`,
    {
      hint: `Keep one header row. If it is data, declare ${shown(labelled[0]?.name ?? '')} VARCHAR under columns for this table in dmf.yml.`,
    },
  );
}
