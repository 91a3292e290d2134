// The licences of the libraries that the build copies into the package.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${['The files of this folder contain these libraries.', ...notices].join(RULE)}\n`;
}

function noticeOf(folder) {
  const textsOf = (names) =>
    readdirSync(folder)
      .filter((name) => names.test(name))
      .map((name) => readFileSync(join(folder, name), 'utf8').trim());
  const { name, version, license } = JSON.parse(textsOf(/^package\.json$/));
  const files = textsOf(/^(licen[cs]e|notice|copying)/i);
  // A few keep it at the end of their README.
  const text = files.join('\n\n') || /^#+ licen[cs]e\s+(.*copyright.*)/ims.exec(textsOf(/^readme/i))?.[1];
  if (!text) throw new Error(`${name} is bundled, but its licence was not found in ${folder}`);
  return `${name} ${version} (${license})\n\n${text}`;
}
