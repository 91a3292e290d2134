import { IRREGULAR, nativeTypeReader, SINGLE, typeNamer } from '../native-types.js';

/** `timestamp` is a row version, and so is not among the times. */
export const readMssqlType = nativeTypeReader([
  [/^bit$/, 'boolean'],
  [/^(tiny|small|big)?int$/, 'integer'],
  [/^(decimal|numeric)\b/, 'decimal'],
  [/^(small)?money$/, 'decimal', IRREGULAR],
  [/^float$/, 'float'],
  [/^real$/, 'float', SINGLE],
  [/^(n?(var)?char|n?text|uniqueidentifier)$/, 'text', IRREGULAR],
  [/^date$/, 'date'],
  [/^datetime2$/, 'naive'],
  [/^(small)?datetime$/, 'naive', IRREGULAR],
  [/^datetimeoffset$/, 'zoned'],
]);

export const typeName = typeNamer({
  boolean: 'BIT',
  float: 'FLOAT',
  text: 'NVARCHAR(MAX)',
  naive: 'DATETIME2',
  zoned: 'DATETIMEOFFSET',
});

/** Not 38 digits: a result has no more than that, so a fraction added to such a number would be rounded away. */
export const WIDE_INTEGER = 'DECIMAL(32, 0)';
