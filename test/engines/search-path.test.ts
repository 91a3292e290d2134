import { expect, it } from 'vitest';
import { engineFor } from '../../src/dialects/index.js';

const target = (url) => engineFor(url).target(url);

it.each([
  ['postgres://h/d', undefined],
  ['postgres://h/d?search_path=', undefined],
  ['postgres://h/d?search_path=dev', 'dev'],
  ['postgres://h/d?search_path= dev ,  public', 'dev,public'],
  ['postgres://h/d?search_path="$user", DEV,"public"', '$user,dev,public'],
  ['postgres://h/d?search_path="Dev", "a, ""b"', '"Dev","a, ""b"'],
  ['postgres://h/d?options=-c%20search_path%3Ddev,public', 'dev,public'],
  ['postgres://h/d?options=-csearch_path=dev,\\ public -c jit=off', 'dev,public'],
  ['postgres://h/d?options=-c search_path=old --SEARCH-PATH=dev', 'dev'],
  ['postgres://h/d?options=-c application_name=search_path=dev', undefined],
  ['postgres://h/d?search_path=dev&options=-c search_path=old', 'dev'],
  ['trino://h/hive/Sales', 'sales'],
  ['trino://h/hive', undefined],
  ['mysql://h/d', undefined],
  ['mssql://h/d', undefined],
  [':memory:', undefined],
])('the search path of %s is %s', (url, expected) => {
  expect(target(url).searchPath).toBe(expected);
});

it('the search path holds in another database, and is no part of the description', () => {
  expect(target('postgres://h/d?search_path=dev').inDatabase('other')).toMatchObject({
    description: 'postgres://h:5432/other',
    searchPath: 'dev',
  });
});
