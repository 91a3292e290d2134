import type { Environment } from '../../../config/variables.js';
import { YamlFile } from '../../../config/yaml-file.js';
import { fault } from '../../../core/diagnostic.js';
import { isMapping } from './kinds.js';
import type { Vars } from './templates.js';
import { DBT_YAML } from './yaml.js';

export interface ProjectOptions {
  /** A project's folder, a folder of YAML files, or one such file. */
  readonly projectDir?: string;
  readonly profilesDir?: string;
  readonly profile?: string;
  readonly target?: string;
  /** A YAML mapping. */
  readonly vars?: string;
  /** A profile is then optional, but still gives `target` if it is there. */
  readonly hasOwnDatabase: boolean;
  readonly select: readonly string[];
  readonly exclude: readonly string[];
  readonly selector?: string;
  readonly env: Environment;
}

export function commandLineVars({ vars = '' }: ProjectOptions): Vars {
  const file = new YamlFile({ file: '--vars', text: vars }, DBT_YAML);
  const data = file.data ?? {};
  file.refusePasted([], data);
  // With no space after its colon, {hours:4} is one key with no value, and a default would quietly apply.
  if (isMapping(data) && !Object.keys(data).some((key) => key.includes(':') && data[key] === null))
    return data;
  throw fault('usage', '--vars must be a YAML mapping', { hint: "For example, --vars '{hours: 4}'." });
}
