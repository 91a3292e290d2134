export { Workspace } from '../../connections/workspace.js';
export { lintOffline } from '../../script/prepare.js';
export { type RunOptions, Session } from './session.js';
