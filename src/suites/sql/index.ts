export { Workspace } from '../../connections/workspace.js';
export type { RunOptions } from '../../measure/suite.js';
export { lintOffline } from '../../script/prepare.js';
export { Session } from './session.js';
