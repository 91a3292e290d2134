// Bundles the command and both entry points: loading Chevrotain unbundled costs more than most runs.
import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';

const common = { bundle: true, format: 'esm', target: 'node20', outdir: 'dist', logLevel: 'warning' };

/** Runs the modules that match at build time, and bundles in their place the code made of their exports. */
function precomputed(name, filter, codeOf) {
  async function load({ path }) {
    const define = { 'import.meta.url': JSON.stringify(pathToFileURL(path)) };
    const options = { entryPoints: [path], format: 'cjs', packages: 'external', write: false, define };
    const { outputFiles } = await build({ ...common, ...options, platform: 'node' });
    const module = {};
    new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
    return { contents: codeOf(module.exports), resolveDir: dirname(path) };
  }
  return { name, setup: ({ onLoad }) => onLoad({ filter }, load) };
}

const plugins = [
  precomputed('validators', /[\\/]src[\\/].*[\\/]validator\.ts$/, ({ ajv, validate }) =>
    standaloneCode(ajv, validate),
  ),
  precomputed(
    'page',
    /[\\/]src[\\/]dashboard[\\/]assets\.ts$/,
    ({ assets }) => `export const assets = ${JSON.stringify(assets)};`,
  ),
];

await rm('dist', { recursive: true, force: true });

await build({
  ...common,
  entryPoints: { dmf: 'src/cli/main.ts', index: 'src/index.ts' },
  platform: 'node',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // mssql is bundled so that it gets our pinned tedious: its own range admits one that needs a newer Node.
  external: ['@duckdb/node-api', 'pg', 'mysql2', 'tedious', 'minijinja-js', 'libsql'],
  plugins,
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
});

// Building for browsers fails if the parser ever reaches a Node built-in.
await build({ ...common, entryPoints: { parser: 'src/parser.ts' }, platform: 'browser' });
