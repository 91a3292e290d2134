import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const DMF = fileURLToPath(new URL('../../dist/dmf.cjs', import.meta.url));

/** A target that trails its source by 15 minutes. */
export const LAG = `CREATE TABLE sales.raw.orders (updated_at TIMESTAMP_NTZ);
INSERT INTO sales.raw.orders VALUES
\t('2026-10-20 11:00:00'),
\t('2026-10-20 12:00:00');
CREATE TABLE sales.reporting.orders (loaded_at TIMESTAMP_NTZ);
INSERT INTO sales.reporting.orders VALUES ('2026-10-20 11:45:00');

-- Once directly, then as a check.
SELECT SNOWFLAKE.CORE.SOURCE_TARGET_LAG(
  (SELECT loaded_at FROM sales.reporting.orders),
  (SELECT updated_at FROM sales.raw.orders)
) AS lag_seconds;

ALTER TABLE sales.reporting.orders
  ADD DATA METRIC FUNCTION SNOWFLAKE.CORE.SOURCE_TARGET_LAG
    ON (loaded_at, TABLE(sales.raw.orders(updated_at)))
    EXPECTATION within_one_hour (VALUE BETWEEN -3600 AND 3600);
`;

export const LAG_BOX =
  '+-------------+\n| LAG_SECONDS |\n+-------------+\n| 900         |\n+-------------+\n';

/** Three rows, one of them with no email. */
export const USERS_CSV =
  'id,email,Signed Up\n1,ada@example.com,2026-10-18\n2,,2026-10-19\n3,bo@example.com,2026-10-19\n';

export function adding(metric: string, table = 'users'): string {
  return `ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${metric};`;
}

export interface Setting {
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  readonly env?: Record<string, string>;
}

/** The test's environment, less what would change the command's behaviour. */
export function environment(more: Record<string, string> = {}): NodeJS.ProcessEnv {
  return { ...process.env, DMF_DB: undefined, NO_COLOR: undefined, FORCE_COLOR: undefined, ...more };
}

export function start(
  args: readonly string[],
  { cwd, input, env }: Setting = {},
): ChildProcessWithoutNullStreams {
  // A folder of its own has no config and no history.
  const folder = cwd ?? mkdtempSync(join(tmpdir(), 'dmf-'));
  const child = spawn(process.execPath, [DMF, ...args], { cwd: folder, env: environment(env) });
  if (cwd === undefined) child.on('close', () => rmSync(folder, { recursive: true, force: true }));
  child.stdin.end(input);
  return child;
}

export async function finish(child: ChildProcessWithoutNullStreams) {
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code };
}

/** Runs the built command to its end. */
export function dmf(args: readonly string[], setting?: Setting) {
  return finish(start(args, setting));
}
