import type { Connection } from './connection.js';
import { Workspace } from './workspace.js';

/** Has its own connections to servers, so that it waits behind nobody's queries. Embedded databases stay shared. */
export class SideWorkspace extends Workspace {
  constructor(private readonly main: Workspace) {
    super(main.settings, main.options);
  }

  override get embedded(): Connection {
    return this.main.embedded;
  }

  override named(name: string): Connection {
    const shared = this.main.named(name);
    return shared.target.isScratch || shared.target.file !== undefined ? shared : super.named(name);
  }
}
