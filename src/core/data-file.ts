/** A file, or a glob of files, to read as one table. */
export interface DataFileSpec {
  /** Absolute. */
  readonly path: string;
  /** A strftime pattern, for dates that could be read more than one way. */
  readonly dateFormat?: string;
  /** For numbers that could be read more than one way, such as `1,234`. */
  readonly decimalSeparator?: '.' | ',';
  /** One ASCII character, for a CSV file that could be split more than one way. */
  readonly delimiter?: string;
  /** Of a text file that is not Unicode, by a label that `TextDecoder` knows. */
  readonly encoding?: string;
  /** Snowflake type names by column, in place of the inferred types. */
  readonly columns?: Readonly<Record<string, string>>;
}

/** Of all the files of a glob together. */
export interface FileFacts {
  /** Of the newest, in microseconds since 1970. */
  readonly modifiedAt: bigint;
  readonly bytes: bigint;
}
