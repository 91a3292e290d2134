// The wide suite as a contract of Soda Core 4, check for check.
import { STATUSES } from './orders.mjs';

const under = (limit) => ({ threshold: { must_be_less_than: limit } });
const of = (name) => ({ aggregate: { function: name, qualifier: name, ...under(1e12) } });
const missing = { missing: under(1e6) };
const counting = (name, expression) => ({ metric: { qualifier: name, expression, ...under(1e6) } });

const CONTRACT = {
  dataset: 'bench/postgres/bench/orders',
  columns: Object.entries({
    id: [missing, { duplicate: under(1) }],
    customer_id: [missing],
    email: [missing, of('max_length')],
    status: [missing, { invalid: { valid_values: STATUSES } }],
    amount: [missing, of('min'), of('max'), of('avg')],
    quantity: [of('sum'), of('max')],
    country: [{ missing: { threshold: { metric: 'percent', must_be_less_than: 5 } } }],
    loaded_at: [missing],
  }).map(([name, checks]) => ({ name, checks })),
  checks: [
    { row_count: null },
    counting('blank', "count(*) FILTER (WHERE trim(email) = '')"),
    counting('negative', 'count(*) FILTER (WHERE amount < 0)'),
    counting('deviation', 'stddev_samp(quantity)'),
    { freshness: { column: 'loaded_at', threshold: { unit: 'day', must_be_less_than: 365 } } },
  ],
};

/** Undefined unless --soda names its program. */
export function sodaOn(lab) {
  if (!lab.options.soda) return undefined;
  const { hostname: host, port, username: user } = new URL(lab.url);
  const source = {
    type: 'postgres',
    name: 'bench',
    connection: { host, port: Number(port), user, password: 'none', database: 'postgres' },
  };
  return {
    file: lab.options.soda,
    args: ['contract', 'verify', '--data-source', 'source.yml', '--contract', 'contract.yml'],
    cwd: lab.folder('soda', {
      'source.yml': JSON.stringify(source),
      'contract.yml': JSON.stringify(CONTRACT),
    }),
    env: { SODA_CORE_TELEMETRY_ENABLED: 'false' },
  };
}
