import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../config/folder.js';
import { adding, dmf, USERS_CSV } from './dmf.js';

const FILES = { 'checks.sql': adding('ROW_COUNT ON ()'), 'users.csv': USERS_CSV };

test.each([
  ['run checks.sql --output ./checks.sql'],
  ['plan checks.sql --output checks.sql'],
  ['run checks.sql --table users=users.csv --report json=users.csv'],
])('dmf %s is refused, and loses nothing', async (line) => {
  const cwd = folderWith(FILES);
  const { code, stderr } = await dmf(line.split(' '), { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('is read by this command')]);
  for (const [name, text] of Object.entries(FILES)) expect(readFileSync(join(cwd, name), 'utf8')).toBe(text);
});
