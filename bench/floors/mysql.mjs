// node mysql.mjs URL FILE sends the file's queries one by one.
import { readFileSync } from 'node:fs';
import mysql from 'mysql2/promise';

const [url, file] = process.argv.slice(2);
const connection = await mysql.createConnection({ uri: url, rowsAsArray: true });
const answers = [];
for (const sql of readFileSync(file, 'utf8').split(';').slice(0, -1))
  answers.push((await connection.query(sql))[0][0]);
console.log(JSON.stringify(answers));
await connection.end();
