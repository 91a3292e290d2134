import { TEXT } from '../../../config/values.js';
import { DmfError, diagnostic } from '../../../core/diagnostic.js';
import { didYouMean } from '../../../core/suggest.js';
import type { PropertiesFile } from './files.js';
import { attempt, type DiagnosticSet } from './findings.js';
import { isMapping } from './kinds.js';
import type { Package } from './packages.js';
import { checkSpelling } from './spelling.js';
import { DbtValue } from './value.js';
import { DBT_YAML, readText, readYaml } from './yaml.js';

/** The properties of a source or of a table. */
export interface Properties {
  get(key: string): DbtValue;
}

/** A table as it is written, before anything is inherited. */
export interface Declaration {
  readonly owner: Package;
  readonly file: PropertiesFile;
  readonly sourceName: string;
  readonly name: string;
  readonly source: Properties;
  readonly table: Properties;
}

interface SourceBlock {
  readonly owner: Package;
  readonly file: PropertiesFile;
  readonly name: string;
  readonly source: DbtValue;
}

/** Most of a project's YAML describes models. `tables` also finds a file whose `sources` is misspelt. */
const MAY_HOLD_SOURCES = /\b(?:sources|tables)["'\u2019\u201D]?\s*:|^source/im;

export const labelOf = ({ sourceName, name }: Declaration): string => `${sourceName}.${name}`;

export const uniqueIdOf = (declared: Declaration): string =>
  `source.${declared.owner.name}.${labelOf(declared)}`;

export function declarationsIn(
  packages: readonly Package[],
  filesOf: (owner: Package) => PropertiesFile[],
  diagnostics: DiagnosticSet,
): Declaration[] {
  const blocks = packages.flatMap((owner) =>
    filesOf(owner).flatMap((file) => diagnostics.gather(() => blocksIn(file, owner, diagnostics))),
  );
  const overrides = blocks.filter(({ source }) => source.get('overrides').isSet);
  const overrideOf = ({ owner, name }: SourceBlock) =>
    overrides.find((other) => other.name === name && other.source.get('overrides').text === owner.name);
  const declared = blocks
    .filter((block) => !overrides.includes(block))
    .flatMap((block) => diagnostics.gather(() => tablesOf(block, overrideOf(block))));
  for (const override of overrides) checkOverride(override, declared, diagnostics);
  checkUnique(declared, diagnostics);
  return declared;
}

function blocksIn(file: PropertiesFile, owner: Package, diagnostics: DiagnosticSet): SourceBlock[] {
  const text = readText(file.path);
  if (!MAY_HOLD_SOURCES.test(text)) return [];
  const top = new DbtValue(readYaml(file.path, DBT_YAML, text), owner.render);
  if (!isMapping(top.written) && !/\btables\s*:/.test(text)) return [];
  checkSpelling(top, 'file', diagnostics.add);
  return top.get('sources').items.map((source) => ({ owner, file, name: nameOf(source), source }));
}

/** A name that cannot be rendered is kept as its template, and is an error only if it is selected. */
function nameOf(properties: DbtValue): string {
  const name = properties.get('name');
  const text = attempt(() => name.required(TEXT));
  if (!(text instanceof DmfError)) return text;
  if (name.isTemplate) return String(name.written);
  throw text;
}

function tablesOf(
  { owner, file, name: sourceName, source }: SourceBlock,
  override?: SourceBlock,
): Declaration[] {
  const patches = override?.source.get('tables').items ?? [];
  return source.get('tables').items.map((table) => {
    const name = nameOf(table);
    const patch = patches.find((each) => nameOf(each) === name);
    return {
      owner,
      file,
      sourceName,
      name,
      source: patched(source, override?.source),
      table: patched(table, patch),
    };
  });
}

/** An override replaces whole keys. */
function patched(original: DbtValue, patch: DbtValue | undefined): Properties {
  return patch ? { get: (key) => (patch.get(key).isWritten ? patch : original).get(key) } : original;
}

function checkOverride(
  { name, source }: SourceBlock,
  declared: readonly Declaration[],
  { add }: DiagnosticSet,
): void {
  const overrides = source.get('overrides');
  const tables = declared
    .filter(({ owner, sourceName }) => owner.name === overrides.text && sourceName === name)
    .map((each) => each.name);
  if (tables.length === 0) add(overrides.warning(`has no effect: ${overrides.text} has no source ${name}`));
  for (const table of tables.length === 0 ? [] : source.get('tables').items) {
    if (tables.includes(nameOf(table))) continue;
    const complaint = `${nameOf(table)} is not a table of ${name} in ${overrides.text}, so it is not checked`;
    add(table.get('name').warning(complaint, didYouMean(nameOf(table), tables)));
  }
}

function checkUnique(declared: readonly Declaration[], { add }: DiagnosticSet): void {
  const firsts = new Map<string, Declaration>();
  for (const each of declared) {
    const first = firsts.get(uniqueIdOf(each))?.table.get('name').place;
    if (!first) firsts.set(uniqueIdOf(each), each);
    else {
      const hint = `The first is at ${first.file}:${first.span.start.line}.`;
      const place = each.table.get('name').place;
      add(diagnostic('config', `The source ${labelOf(each)} is declared twice`, { ...place, hint }));
    }
  }
}
