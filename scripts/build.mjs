// Bundles the command and both entry points: loading Chevrotain unbundled costs more than most runs.
import { rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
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

const leanLodash = {
  name: 'lean-lodash',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^lodash-es$/ }, () => ({ path: resolve('scripts/lean-lodash.js') })),
};

const plugins = [
  leanLodash,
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

// mssql is bundled so that it gets our pinned tedious: its own range admits one that needs a newer Node.
const external = [
  '@duckdb/node-api',
  'mysql2',
  'tedious',
  'minijinja-js',
  'libsql',
  'nodemailer',
  'pg-native',
];
const forNode = { ...common, platform: 'node', external, plugins };

await build({
  ...forNode,
  entryPoints: { index: 'src/index.ts' },
  external: [...external, 'pg'],
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  // Bundled CommonJS libraries still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
});

// The command is one function in one script, the only form whose bytecode Node 20 can keep: see src/cli/launch.ts.
const {
  outputFiles: [command],
} = await build({
  ...forNode,
  entryPoints: { command: 'src/cli/main.ts' },
  entryNames: '[name]-[hash]',
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  banner: { js: "(function (require, __filename) { 'use strict';" },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
  // With no navigator, as before Node 21, pg loads all of fetch to learn where it runs.
  define: { 'import.meta.url': '__filename', navigator: '{ "userAgent": "Node.js" }' },
  minifyWhitespace: true,
  lineLimit: 200,
  write: false,
});
// V8 reads and holds a script at half the cost when all of it is ASCII.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
await writeFile(command.path, command.text.replace(/[\u0080-\uffff]/g, escaped));
await build({
  ...forNode,
  entryPoints: { dmf: 'src/cli/launch.ts' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { BUNDLE: JSON.stringify(basename(command.path)) },
});
// The path that the command was first released at.
await writeFile('dist/dmf.js', "#!/usr/bin/env node\nimport './dmf.cjs';\n", { mode: 0o755 });

// Building for browsers fails if the parser ever reaches a Node built-in.
await build({ ...common, entryPoints: { parser: 'src/parser.ts' }, platform: 'browser' });
