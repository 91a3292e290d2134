// The least that Node can do: node pg.mjs URL FILE sends the file's queries one by one.
import { readFileSync } from 'node:fs';
import pg from 'pg';

const [url, file] = process.argv.slice(2);
const client = new pg.Client(url);
await client.connect();
const answers = [];
for (const text of readFileSync(file, 'utf8').split(';').slice(0, -1))
  answers.push((await client.query({ text, rowMode: 'array' })).rows[0]);
console.log(JSON.stringify(answers));
await client.end();
