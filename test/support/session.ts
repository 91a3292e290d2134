import { loadSettings } from '../../src/config/load.js';
import { measureSuite } from '../../src/measure/suite.js';
import { Session, Workspace } from '../../src/suites/sql/index.js';

/** The instant that the documents' examples take for now. */
export const NOW = '2026-10-20T12:00:00Z';

/** A session whose entries give their reports. */
function sessionOn(workspace) {
  const session = new Session(workspace);
  const report = async (suite, options = {}) => (await measureSuite(workspace, suite, options)).report;
  return Object.assign(session, {
    run: (sources, options) => report(session.suite(sources), options),
    enter: (sources, options) => report(session.suite(sources, 'changed'), options),
    evaluate: (options) => report(session.suite([]), options),
  });
}

/** Like `createRunner`, with the runner's inner options within reach. */
export async function open(options = {}) {
  const workspace = new Workspace(await loadSettings({ tables: [], ...options }, {}));
  return {
    workspace,
    session: () => sessionOn(workspace),
    run: (text, runOptions = {}) => sessionOn(workspace).run([{ text, file: runOptions.file }], runOptions),
    close: () => workspace.close(),
  };
}

export async function runOnce(text, options = {}, runOptions = {}) {
  const runner = await open(options);
  try {
    return await runner.run(text, runOptions);
  } finally {
    await runner.close();
  }
}

export const native = (sql) => `EXECUTE NATIVE '${sql.replaceAll('\\', '\\\\').replaceAll("'", "''")}';\n`;

/** Runs set-up text, and throws if any of it fails. */
export async function setUp(db, text) {
  const report = await runOnce(text, { db, allowWrites: true });
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0)
    throw new Error(errors.map(({ message, span }) => `line ${span?.start.line}: ${message}`).join('\n'));
  return report;
}

export const add = (table, check) => `ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${check};\n`;
