import { isAscii, isUtf8 } from 'node:buffer';
import { fault, notice } from '../../../../core/diagnostic.js';
import type { Job } from '../job.js';
import { shown } from '../names.js';
import { type TextFile, wholeCharacters } from './file.js';

const USUAL = 'windows-1252';
const ENOUGH_WORDS = 1000;
const SET_IT = 'encoding for this table in dmf.yml';

// These read bytes as Latin-1.
const WORD = /[a-z]{0,20}[\x80-\xff][a-z\x80-\xff]{0,20}/gi;
const OUT_OF_PLACE = [
  // Bytes that Windows-1252 lacks, or all but never uses.
  /[\x81-\x83\x88\x8d\x8f\x90\x98\x9d]/,
  // A capital such as Ž after a small letter.
  /[a-z][\x8a\x8c\x8e\x9f]/,
  // A sign such as ¥ or ³ before a letter.
  /[\xa4-\xa6\xa8\xac\xaf\xb3\xb6\xb8\xb9][A-Za-z]/,
];

/** A word with a byte beyond ASCII. */
interface Word {
  readonly bytes: string;
  readonly line: number;
}

/** For a file that is not UTF-8. No code page names itself, so the usual one is taken unless it makes nonsense. */
export async function guessCodePage(file: TextFile, { notices }: Job): Promise<string> {
  const { words, utf8Line } = await survey(file);
  const strange = words.filter(isStrange);
  if (strange[0] && strange.length >= words.length / 3) {
    const { line } = strange[0];
    throw fault(
      'file',
      `${file.name} is not UTF-8, and as Windows-1252 line ${line} has ${read(strange[0])}.`,
      {
        hint: `Set ${SET_IT}, such as shift_jis, gbk, windows-1251 or, if that is right, ${USUAL}.`,
      },
    );
  }
  const [first] = words;
  // Reading a UTF-8 file as Windows-1252 for the sake of one line would garble all the others.
  if (utf8Line !== undefined) {
    throw fault(
      'file',
      `${file.name} mixes encodings: line ${utf8Line} is UTF-8 and line ${first?.line} is not.`,
      {
        hint: `Save the whole file as UTF-8. If it is all in one code page, set ${SET_IT}.`,
      },
    );
  }
  if (first) {
    const message = `${file.name} is not UTF-8, so it is read as Windows-1252: line ${first.line} has ${read(first)}.`;
    notices.push(notice(message, { hint: `To confirm or change that, set ${SET_IT}.` }));
  }
  return USUAL;
}

/** The first words of the lines that are not UTF-8, and the first line beyond ASCII that is. */
async function survey(file: TextFile): Promise<{ words: Word[]; utf8Line?: number }> {
  const words: Word[] = [];
  let [line, utf8Line]: [number, number?] = [1];
  for await (const piece of wholeCharacters(file)) {
    for (const text of piece.toString('latin1').split('\n')) {
      const bytes = Buffer.from(text, 'latin1');
      if (!isUtf8(bytes)) {
        if (words.length < ENOUGH_WORDS)
          for (const [word] of text.matchAll(WORD)) words.push({ bytes: word, line });
      } else if (!isAscii(bytes)) {
        utf8Line ??= line;
      }
      line += 1;
    }
    line -= 1;
  }
  return { words, utf8Line };
}

/** Quotes and dashes aside, Western words are ASCII with an accent here and there. Other scripts have little ASCII. */
function isStrange({ bytes }: Word): boolean {
  const beyond = bytes.match(/[\x80-\x90\x95\x98-\x9f\xa1-\xaa\xac-\xba\xbc-\xff]/g) ?? [];
  return (
    OUT_OF_PLACE.some((pattern) => pattern.test(bytes)) ||
    (new Set(beyond).size > 1 && beyond.length > bytes.length / 2)
  );
}

/** Unless it streams, Node 20 reads Windows-1252 as Latin-1. */
const read = ({ bytes }: Word): string =>
  shown(new TextDecoder(USUAL).decode(Buffer.from(bytes, 'latin1'), { stream: true }));
