// Plays random histories through a real monitor, store and webhook, and compares what each of them says with a model.
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadSettings } from '../../src/config/load.js';
import { DmfError, diagnostic } from '../../src/core/diagnostic.js';
import { snapshotOf } from '../../src/dashboard/index.js';
import { measureSuite } from '../../src/measure/suite.js';
import { Monitor } from '../../src/serve/monitor.js';
import { storeAt, withStore } from '../../src/store/open.js';
import { Session, Workspace } from '../../src/suites/sql/index.js';
import { folderWith } from '../config/folder.js';
import { httpReceiver } from '../support/receivers.js';

const HOUR = 3_600_000;
const STEPS = 60;
const GROUPS = ['x', 'y', 'z'];
const [GROUPED, PLAIN] = ['grouped NULL_COUNT(v)', 'plain NULL_COUNT(v)'];
const nameOf = (group) => `${GROUPED} [g = '${group}']`;
const SOON = { interval: 2, timeout: 30_000 };

/** Park and Miller's generator. */
function randomOf(seed) {
  let state = seed * 48_271;
  return (choices) => {
    state = (state * 48_271) % 2_147_483_647;
    return choices[Math.floor((state / 2_147_483_647) * choices.length)];
  };
}

const textOf = (table, statuses, grouping) => `CREATE OR REPLACE TABLE ${table} (g VARCHAR, v INT);
  INSERT INTO ${table} VALUES ${Object.entries(statuses).map(([name, status]) => `('${name}', ${status === 'pass' ? 1 : 'NULL'})`)};
  ALTER TABLE ${table} ADD DATA METRIC FUNCTION NULL_COUNT ON (v) ${grouping} EXPECTATION whole (VALUE = 0);`;

/** A job that runs once each time that it is asked to, on the data as it then is. */
function jobOf(name, workspace, world, text) {
  const database = workspace.current.target.description;
  const outage = () =>
    Promise.reject(new DmfError([{ ...diagnostic('connection', 'Refused'), unreachable: database }]));
  async function load(...given) {
    const { tables, tasks } = await new Session(workspace).suite([{ text: text() }]).load(...given);
    return { tables, tasks: tasks.map((task) => (world.isDown ? { ...task, bind: outage } : task)) };
  }
  let release;
  return {
    ...{
      name,
      series: name,
      kind: 'check',
      database,
      timetable: { text: 'when asked', next: (_, now) => now },
    },
    async run(options) {
      await new Promise((resolve) => {
        release = resolve;
        options.signal.addEventListener('abort', resolve);
      });
      return options.signal.aborted ? undefined : measureSuite(workspace, { load }, options);
    },
    async once() {
      await vi.waitUntil(() => release, SOON);
      release = void release();
      await vi.waitUntil(() => release, SOON);
    },
  };
}

async function start(folder, world, port) {
  const settings = await loadSettings({ config: join(folder, 'dmf.yml') }, {});
  const workspace = new Workspace(settings);
  const jobs = {
    grouped: jobOf('grouped', workspace, world, () => textOf('grouped', world.groups, 'WITHIN GROUP (g)')),
    plain: jobOf('plain', workspace, world, () => textOf('plain', { all: world.plain }, '')),
  };
  const store = storeAt(join(folder, 'history.db'), { isLongLived: true });
  const plan = { jobs: Object.values(jobs), workspace, alerts: settings.alerts(), routes: settings.routes() };
  const monitor = new Monitor(plan, { store, watcher: `127.0.0.1:${port}`, scope: 'checks', log() {} });
  return { jobs, monitor, stop: () => monitor.stop().then(() => store.close()) };
}

/** The names whose last alert left them open. Nothing may be opened twice, or ended without being open. */
function openAlerts({ accepted }) {
  const open = new Set();
  for (const { kind, name, event } of accepted.flatMap(({ alerts }) => alerts)) {
    const key = kind === 'database' ? 'outage' : name;
    expect([key, event === 'opened']).toEqual([key, !open.has(key)]);
    if (event === 'recovered' || event === 'retired') open.delete(key);
    else open.add(key);
  }
  return [...open].sort();
}

test.each([1, 2, 3, 4, 5, 6])(
  'the page, the report and the alerts agree through history %i',
  { timeout: 180_000 },
  async (seed) => {
    const pick = randomOf(seed);
    const webhook = await httpReceiver();
    const folder = folderWith({
      'dmf.yml': `alerts: { page: [{ webhook: "${webhook.url}" }], routes: [{ match: "*", tier: realtime }] }`,
    });
    let offset = 0;
    const realNow = Date.now;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + offset);
    const world = { groups: { x: 'pass', y: 'pass' }, plain: 'pass', isDown: false };
    let served = await start(folder, world, 1);
    onTestFinished(() => served.stop().then(() => clock.mockRestore()));

    // The model: what each job last saw of its data.
    const seen = { grouped: {}, plain: {} };
    async function run(...names) {
      for (const name of names) {
        await served.jobs[name].once();
        const groups = Object.entries(world.groups).map(([group, status]) => [nameOf(group), status]);
        if (!world.isDown)
          seen[name] = name === 'plain' ? { [PLAIN]: world.plain } : Object.fromEntries(groups);
      }
    }
    const either = () => pick(['grouped', 'plain']);
    const both = () =>
      pick([
        ['grouped', 'plain'],
        ['plain', 'grouped'],
      ]);
    const events = {
      group() {
        world.groups[pick(GROUPS)] = pick(['pass', 'fail']);
        return run('grouped');
      },
      vanish() {
        if (Object.keys(world.groups).length > 1) delete world.groups[pick(Object.keys(world.groups))];
        return run('grouped');
      },
      plain() {
        world.plain = pick(['pass', 'fail']);
        return run('plain');
      },
      // One job is enough to find a database down. All that found it so try again.
      outage() {
        world.isDown = !world.isDown;
        return world.isDown ? run(either()) : run(...both());
      },
      async restart() {
        await served.stop();
        served = await start(folder, world, pick([1, 2]));
        if (pick([true, false])) await run(...both());
      },
      jump() {
        offset = pick([0, 2 * HOUR, -2 * HOUR, 400 * 24 * HOUR]);
        return run(either());
      },
    };

    await run('grouped', 'plain');
    const played = [];
    for (let step = 0; step < STEPS; step++) {
      played.push(pick([...Object.keys(events), 'group', 'plain']));
      await events[played.at(-1)]();
      const page = await vi.waitUntil(
        () => served.monitor.status().then(({ overview }) => overview.queuedAlerts === 0 && overview),
        SOON,
      );
      const { overview: report } = await withStore(join(folder, 'history.db'), (store) =>
        snapshotOf(store, [], 1, Date.now()),
      );
      const rowsOf = ({ items }) =>
        Object.fromEntries(items.map(({ name, status, since }) => [name, { status, since }]));
      const known = Object.entries({ ...seen.grouped, ...seen.plain });
      const failing = known.filter(([, status]) => status === 'fail').map(([name]) => name);

      const story = played.join(', ');
      expect(rowsOf(report), story).toEqual(rowsOf(page));
      expect(page.items.map(({ name, status }) => [name, status]).sort(), story).toEqual(
        known.map(([name, status]) => [name, world.isDown ? 'error' : status]).sort(),
      );
      expect(openAlerts(webhook), story).toEqual([...failing, ...(world.isDown ? ['outage'] : [])].sort());
    }
  },
);
