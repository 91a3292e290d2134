import { option } from '../config/load.js';
import type { PipelinesSettings } from '../config/pipelines.js';
import { RATIO, TEXT } from '../config/values.js';
import type { Flags } from './flags.js';

export interface PipelineFlags extends Flags {
  readonly metadataTable?: string;
  readonly criticalRatio?: string;
}

export function withPipelineFlags(configured: PipelinesSettings, flags: PipelineFlags): PipelinesSettings {
  const table = option('--metadata-table', flags.metadataTable, TEXT);
  return {
    ...configured,
    table: table === undefined ? configured.table : { text: table },
    criticalRatio: option('--critical-ratio', flags.criticalRatio, RATIO) ?? configured.criticalRatio,
  };
}
