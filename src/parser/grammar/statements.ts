import type { Statement } from '../ast/index.js';
import {
  choice,
  type Gate,
  labelled,
  last,
  list,
  many,
  oneOf,
  optional,
  rule,
  type Syntax,
  sequence,
  token,
  when,
} from '../engine/syntax.js';
import { unsupported } from '../errors/unsupported.js';
import { STATEMENT_WORDS } from '../lexer/keywords.js';
import { AnyToken, Unclosed, Word } from '../lexer/tokens.js';
import { alterTarget } from './associations.js';
import {
  createIndex,
  createMetric,
  createNamespace,
  createTable,
  createView,
  existingMetric,
  showMetrics,
} from './definitions.js';
import { text } from './literals.js';
import { columnList, ifExists, objectName, word } from './names.js';
import { expression } from './operators.js';
import { atQuery, query } from './queries.js';

/** `Omit`, applied to each member of a union. */
export type Without<Node, Key extends string> = Node extends unknown ? Omit<Node, Key> : never;

/** A statement as the grammar yields it. Its span and text are added once all of it has been read. */
export type BareStatement = Without<Statement, 'span' | 'text'>;

export const statement: Syntax<BareStatement | BareStatement[]> = rule('statement', () =>
  labelled(
    'a statement',
    choice(
      last('ALTER', labelled('TABLE, VIEW or SCHEMA', choice(accountObject, alterTarget))),
      create,
      drop,
      sequence([query], (rows) => ({ kind: 'select', query: rows })),
      insert,
      update,
      remove,
      truncate,
      use,
      describe,
      last('SHOW', choice(showMetrics, skipped(oneOf('GRANTS', 'ROLES', 'WAREHOUSES')))),
      sequence(['EXECUTE NATIVE', text], (sql) => ({ kind: 'native', sql })),
      skipped(oneOf('GRANT', 'REVOKE')),
    ),
  ),
);

/** After these tokens, a word such as SELECT is a privilege or a name. */
const BEFORE_PRIVILEGE = new Set(['GRANT', 'REVOKE', 'FOR', 'WITH', 'ROLE', ',', '.', '=']);

/** Skipping stops at another statement, so that a missing `;` cannot make a check vanish. */
const atSkippable: Gate = (cursor) =>
  !cursor.is(Unclosed) && (!STATEMENT_WORDS.has(cursor.word()) || BEFORE_PRIVILEGE.has(cursor.word(-1)));

function skipped(opening: Syntax): Syntax<BareStatement> {
  return sequence([opening, many(when(atSkippable, token(AnyToken)))], () => ({ kind: 'account' }));
}

const accountObject: Syntax<BareStatement> = rule('accountObject', () => {
  // A database or schema may itself be called `warehouse` or `role`.
  const atObject: Gate = (cursor) =>
    cursor.word() === 'DATABASE'
      ? cursor.word(1) === 'ROLE' && cursor.is(Word, 2)
      : !['', '.'].includes(cursor.word(1));
  return skipped(when(atObject, oneOf('ROLE', 'DATABASE ROLE', 'SECONDARY ROLES', 'USER', 'WAREHOUSE')));
});

const create: Syntax<BareStatement> = rule('create', () => {
  const object = choice(accountObject, createMetric, createTable, createView, createNamespace, createIndex);
  return sequence(
    [
      'CREATE',
      optional('OR', oneOf('REPLACE', 'ALTER')),
      optional(oneOf('SECURE', 'TRANSIENT')),
      labelled('what to create', object),
    ],
    (existing, modifier, parsed, span) => {
      const orReplace = existing !== undefined;
      if (parsed.kind === 'createMetric') return { ...parsed, orReplace, secure: modifier === 'SECURE' };
      // To alter a metric is to replace it, but to replace a table would lose its rows.
      if (existing === 'ALTER' && parsed.kind !== 'account') throw unsupported('CREATE OR ALTER', span);
      return 'orReplace' in parsed ? { ...parsed, orReplace } : parsed;
    },
  );
});

const drop: Syntax<BareStatement> = rule('drop', () => {
  const stored = sequence(
    [
      oneOf('DATABASE', 'SCHEMA', 'TABLE', 'VIEW'),
      ifExists,
      objectName,
      optional(oneOf('CASCADE', 'RESTRICT')),
    ],
    (object, ifExists, name, behaviour) => ({ kind: 'drop', object, name, ifExists, behaviour }),
  );

  return last('DROP', labelled('what to drop', choice(accountObject, stored, manageMetric('DROP'))));
});

const describe: Syntax<BareStatement> = rule('describe', () =>
  last(oneOf('DESCRIBE', 'DESC'), labelled('FUNCTION', choice(accountObject, manageMetric('DESCRIBE')))),
);

function manageMetric(action: 'DROP' | 'DESCRIBE'): Syntax<BareStatement> {
  return sequence([existingMetric], (named) => ({ kind: 'manageMetric', action, ...named }));
}

const insert: Syntax<BareStatement> = rule('insert', () => {
  const targets = optional(when((cursor) => !atQuery(cursor, 1), columnList));
  return sequence(['INSERT INTO', objectName, targets, query], (table, columns = [], rows) => ({
    kind: 'insert',
    table,
    columns,
    query: rows,
  }));
});

const update: Syntax<BareStatement> = rule('update', () => {
  const assignment = sequence([word, '=', expression], (column, value) => ({ column, value }));
  return sequence(
    ['UPDATE', objectName, 'SET', list(assignment), optional('WHERE', expression)],
    (table, assignments, where) => ({ kind: 'update', table, assignments, where }),
  );
});

const remove: Syntax<BareStatement> = rule('delete', () =>
  sequence(['DELETE FROM', objectName, optional('WHERE', expression)], (table, where) => ({
    kind: 'delete',
    table,
    where,
  })),
);

const truncate: Syntax<BareStatement> = rule('truncate', () =>
  sequence(['TRUNCATE', optional('TABLE'), ifExists, objectName], (_, isOptional, table) => ({
    kind: 'truncate',
    table,
    ifExists: isOptional,
  })),
);

const use: Syntax<BareStatement> = rule('use', () => {
  const namespace = sequence([optional(oneOf('DATABASE', 'SCHEMA')), objectName], (object, name) => ({
    kind: 'use',
    object: object ?? (name.parts.length > 1 ? 'SCHEMA' : 'DATABASE'),
    name,
  }));
  return last('USE', labelled('a database or schema', choice(accountObject, namespace)));
});
