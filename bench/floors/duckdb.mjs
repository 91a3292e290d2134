// The least that Node can do: node duckdb.mjs FILE runs the file's statements one by one.
import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';

const connection = await (await DuckDBInstance.create()).connect();
const answers = [];
for (const text of readFileSync(process.argv[2], 'utf8').split(';').slice(0, -1))
  answers.push((await connection.runAndReadAll(text)).getRowsJson()[0]);
console.log(JSON.stringify(answers));
