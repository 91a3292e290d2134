import type { Settings } from '../config/settings.js';
import { type RunOptions, Session, Workspace } from '../suites/sql/index.js';
import { interruptibly } from './interrupt.js';
import { withProgress } from './progress.js';

/** The connections of one command: it shows progress, stops on a signal, and closes them at the end. */
export function withWorkspace<Result>(
  settings: Settings,
  work: (workspace: Workspace, options: RunOptions) => Promise<Result>,
  options?: Workspace['options'],
): Promise<Result> {
  const workspace = new Workspace(settings, options);
  return interruptibly((signal) =>
    withProgress((onProgress) => work(workspace, { signal, onProgress })).finally(() => workspace.close()),
  );
}

export function withSession<Result>(
  settings: Settings,
  work: (session: Session, options: RunOptions) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(settings, (workspace, options) => work(new Session(workspace), options));
}
