// scripts/build.mjs runs this module and keeps only its result, so the package needs no bundler.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

function bundle(entry: string): string {
  const entryPoints = [fileURLToPath(new URL(entry, import.meta.url))];
  const { outputFiles } = buildSync({
    entryPoints,
    bundle: true,
    minify: true,
    target: 'es2022',
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}

export const assets = { script: bundle('page/main.tsx'), style: bundle('page/styles/index.css') };
