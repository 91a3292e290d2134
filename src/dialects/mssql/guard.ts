import { fault } from '../../core/diagnostic.js';

// SQL Server has no read-only transaction, and a second statement needs no `;` before it.

/** What writes, locks, ends our transaction, changes the session or runs other code. */
const REFUSED = `INSERT UPDATE DELETE MERGE INTO TRUNCATE BULK WRITETEXT UPDATETEXT UPDLOCK XLOCK TABLOCKX
  CREATE ALTER DROP ADD TRIGGER GRANT DENY REVOKE
  BEGIN COMMIT ROLLBACK SAVE SET SETUSER REVERT USE DECLARE WHILE GOTO WAITFOR RAISERROR
  EXEC EXECUTE OPENQUERY OPENROWSET OPENDATASOURCE
  DBCC BACKUP RESTORE CHECKPOINT RECONFIGURE KILL SHUTDOWN`.split(/\s+/);

const REFUSED_PHRASES = /\b(NEXT VALUE FOR|(END|GET|MOVE) CONVERSATION|SEND ON|RECEIVE (TOP|\*))/;

const TOKEN = /--[^\r\n]*|\/\*|'[^']*'|"[^"]*"|\[(?:[^\]]|\]\])*\]|\d[\w.]*|[\w@#$]+|\r(?!\n)|\S/g;

/** Comments nest. */
function endOfComment(sql: string, start: number): number {
  let depth = 1;
  for (const { 0: mark, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return start + index + mark.length;
  }
  return sql.length;
}

/** In upper case, without comments, and with a quote for each string or quoted name. */
function wordsOf(sql: string): string[] {
  const tokens = new RegExp(TOKEN);
  const words: string[] = [];
  for (let token = tokens.exec(sql)?.[0]; token; token = tokens.exec(sql)?.[0]) {
    if (token === '/*') tokens.lastIndex = endOfComment(sql, tokens.lastIndex);
    else if (!token.startsWith('--')) words.push(/^['"[]/.test(token) ? "'" : token.toUpperCase());
  }
  return words;
}

/** A number needs no space after it: `SELECT 1DELETE FROM t` is two statements. */
function refusedIn(word: string): string | undefined {
  const isNumber = /^[\d$]/.test(word) && !/^0X[\dA-F]*$/.test(word);
  return REFUSED.find((keyword) => (isNumber ? word.includes(keyword) : word === keyword));
}

function refusalReason(words: readonly string[]): string | undefined {
  const keyword = words.map(refusedIn).find(Boolean) ?? REFUSED_PHRASES.exec(words.join(' '))?.[0];
  if (keyword) return `it holds ${keyword}`;
  // It is not documented whether that ends a comment.
  if (words.includes('\r')) return 'it holds a carriage return with no line feed';
  const statements = words
    .join(' ')
    .split(';')
    .filter((statement) => statement.trim());
  if (statements.length > 1) return 'it holds a second statement';
  // Any other first word may be the name of a procedure, which runs without EXEC.
  return /^[( ]*(SELECT|WITH)( |$)/.test(statements[0] ?? '') ? undefined : 'it is not a query';
}

export function requireQuery(sql: string): void {
  const reason = refusalReason(wordsOf(sql));
  if (reason === undefined) return;
  throw fault('query', `This text cannot run on a read-only connection: ${reason}`, {
    hint: 'Put a name that is also a keyword in [brackets]. To write, pass --allow-writes.',
  });
}
