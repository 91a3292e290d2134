import { verified } from '../race.mjs';
import { sourcesRace } from '../sources.mjs';

export async function w1(lab) {
  const { psql, bare, run, dbt, check } = await sourcesRace(lab, 1);
  return {
    title: 'one check',
    contenders: { psql, 'bare script': bare, 'dmf run': await verified(run, check), dbt },
    ratios: [
      ['dmf run', 'bare script', 1.5],
      ['dbt', 'dmf run'],
    ],
  };
}

export async function w2(lab) {
  const { psql, bare, run, freshness, dbt, check } = await sourcesRace(lab, 200);
  return {
    title: '200 tables, one check each',
    contenders: {
      psql,
      'bare script': bare,
      'dmf run': await verified(run, check),
      'dmf source freshness': await verified(freshness, check),
      dbt,
    },
    ratios: [
      ['dmf run', 'bare script', 1.75],
      ['dmf source freshness', 'bare script', 1.75],
      ['dbt', 'dmf source freshness'],
    ],
  };
}
