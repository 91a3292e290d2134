import assert from 'node:assert/strict';
import { inRepository } from '../lab.mjs';
import { checksOf } from '../orders.mjs';

export async function parsing() {
  const { parse } = await import(inRepository('dist/parser.js'));
  function parser(count) {
    const text = Array.from({ length: count / 20 }, (_, index) => checksOf(`bench.t${index}`)).join('');
    return () => assert.equal(parse(text).statements.length, count);
  }
  return {
    title: 'parse() of the wide suite, repeated, in this process',
    contenders: { '1,000 statements': parser(1000), '10,000 statements': parser(10_000) },
    ratios: [['10,000 statements', '1,000 statements', 12]],
    count: 10_000,
  };
}
