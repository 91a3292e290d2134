// The server, the data and the folders that the workloads share.
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { ownPostgres, POSTGRES_BIN } from '../scripts/own-postgres.mjs';

export const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export class Lab {
  static async open(options) {
    if (!POSTGRES_BIN) throw new Error("The benchmark needs PostgreSQL's server programs, such as initdb.");
    const root = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), 'dmf-bench-'));
    mkdirSync(join(root, 'postgres'), { recursive: true });
    chmodSync(root, 0o755);
    const server = await ownPostgres(join(root, 'postgres'));
    return Object.assign(new Lab(), { options, root, server, url: server.url });
  }

  async close() {
    await this.server.stop();
    if (!this.options.keep) rmSync(this.root, { recursive: true, force: true });
  }

  /** The rows of the last statement, as text. */
  async query(sql) {
    const client = new pg.Client({ connectionString: this.url, types: { getTypeParser: () => String } });
    await client.connect();
    try {
      return [await client.query(sql)].flat().at(-1).rows;
    } finally {
      await client.end();
    }
  }

  /** Makes data that --keep has not kept. */
  async once(name, make) {
    const mark = join(this.root, `${name}.made`);
    if (existsSync(mark)) return;
    await make();
    writeFileSync(mark, '');
  }

  /** A new folder with these files, and so with no history. */
  folder(name, files = {}) {
    const folder = join(this.root, 'work', name);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return folder;
  }

  node(script, args, more) {
    return { file: process.execPath, args: [inRepository(script), ...args], ...more };
  }

  dmf(args, more) {
    return this.node('dist/dmf.cjs', args, more);
  }

  psql(script, more) {
    return {
      file: join(POSTGRES_BIN, 'psql'),
      args: ['-qAtX', '-v', 'ON_ERROR_STOP=1', '-f', script, this.url],
      ...more,
    };
  }
}
