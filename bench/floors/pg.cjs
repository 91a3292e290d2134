// The least that Node can do: node pg.cjs URL FILE sends the file's queries one by one.
// It is CommonJS because that starts faster than a module.
const { readFileSync } = require('node:fs');
const { Client } = require('pg');

async function main(url, file) {
  const client = new Client(url);
  await client.connect();
  const answers = [];
  for (const text of readFileSync(file, 'utf8').split(';').slice(0, -1))
    answers.push((await client.query({ text, rowMode: 'array' })).rows[0]);
  console.log(JSON.stringify(answers));
  await client.end();
}

main(...process.argv.slice(2));
