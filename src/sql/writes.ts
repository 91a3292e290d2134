import type { Expr, Query, Select } from './tree.js';
import type { SqlType } from './types.js';

type NameList = readonly string[];

export type SchemaObject = 'DATABASE' | 'SCHEMA' | 'TABLE' | 'VIEW';

export interface ColumnDefinition {
  readonly name: string;
  readonly type: SqlType;
  readonly notNull?: boolean;
  readonly default?: Expr;
}

/** Engine-neutral statements that change a database. Whether their objects exist is settled beforehand. */
export type Write =
  | { readonly kind: 'createDatabase'; readonly name: string }
  | { readonly kind: 'createSchema'; readonly path: NameList }
  | { readonly kind: 'createTable'; readonly path: NameList; readonly columns: readonly ColumnDefinition[] }
  | {
      readonly kind: 'createAs';
      readonly object: 'TABLE' | 'VIEW';
      readonly path: NameList;
      readonly query: Select;
    }
  | {
      readonly kind: 'createIndex';
      readonly name: string;
      readonly path: NameList;
      readonly columns: NameList;
      readonly ifNotExists: boolean;
    }
  | { readonly kind: 'dropDatabase'; readonly name: string }
  | {
      readonly kind: 'drop';
      readonly object: Exclude<SchemaObject, 'DATABASE'>;
      readonly path: NameList;
      readonly cascade: boolean;
    }
  | { readonly kind: 'renameTable'; readonly path: NameList; readonly name: string }
  | {
      readonly kind: 'insert';
      readonly path: NameList;
      readonly columns: NameList;
      readonly rows: readonly (readonly Expr[])[];
    }
  | {
      readonly kind: 'insertQuery';
      readonly path: NameList;
      readonly columns: NameList;
      readonly query: Query;
    }
  | {
      readonly kind: 'update';
      readonly path: NameList;
      readonly assignments: readonly (readonly [string, Expr])[];
      readonly where?: Expr;
    }
  | { readonly kind: 'delete'; readonly path: NameList; readonly where?: Expr };
