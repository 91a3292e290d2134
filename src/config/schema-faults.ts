import type { DefinedError } from 'ajv';
import { type Diagnostic, diagnostic } from '../core/diagnostic.js';
import { pastedHint } from '../core/pasted.js';
import { didYouMean } from '../core/suggest.js';
import { hidePasswords } from './passwords.js';
import { validate } from './validator.js';
import type { YamlFile, YamlPath } from './yaml-file.js';

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: 'a mapping of keys to values',
  array: 'a list',
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  null: 'null',
};

/** Every place where the file departs from the published schema, from the top down. */
export function schemaFaults(file: YamlFile): Diagnostic[] {
  if (validate(file.data ?? {})) return [];
  // A pasted character may be why a value has the wrong type, so it is reported first.
  file.refusePasted([], file.data);
  return (validate.errors as DefinedError[])
    .map((error) => explain(error, file))
    .sort((one, other) => (one.span?.start.offset ?? 0) - (other.span?.start.offset ?? 0));
}

function explain(error: DefinedError, file: YamlFile): Diagnostic {
  const path = pathOf(error.instancePath);
  const subject = path.length > 0 ? path.join('.') : 'The file';
  const refuse = (complaint?: string, part?: 'key') =>
    diagnostic('config', `${subject} ${complaint}.`, file.placeOf(path, part));
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = error.params.additionalProperty;
      const known = Object.keys(error.parentSchema?.properties ?? {});
      const hint = pastedHint(key) ?? didYouMean(key, known) ?? `The keys here are ${known.join(', ')}.`;
      const place = file.placeOf([...path, key], 'key');
      return diagnostic('config', hidePasswords(`Unknown key ${[...path, key].join('.')}.`), {
        ...place,
        hint,
      });
    }
    case 'required':
      return refuse(`has no ${error.params.missingProperty}`, 'key');
    case 'type': {
      const types = String(error.params.type).split(',');
      return refuse(`must be ${types.map((type) => TYPE_WORDS[type]).join(' or ')}`);
    }
    default:
      return refuse(error.message);
  }
}

function pathOf(pointer: string): YamlPath {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
