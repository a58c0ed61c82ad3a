/** The workspaces, each with its terminals. */

import { addIcon, closeIcon, deleteIcon, refreshIcon, runIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal, Workspace } from '../api/generated';
import type { Row } from '../lists/rows';
import { item, Section } from '../panel/section';
import type { WorkspaceActions } from './actions';

const NONE =
  'No workspaces yet. One gives several terminals the same variables, folder and shell, and ' +
  'runs a command in all of them at once.';

export class WorkspaceList extends Section {
  private shown = '';

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
    private readonly actions: WorkspaceActions,
  ) {
    super(model, 'workspaces', 'jp-pty-workspace-list');
    model.terminalsChanged.connect(() => this.followMembers(), this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { workspaces } = await this.model.call('list_workspaces', {}, signal);
    const rows = workspaces.flatMap((workspace) => [
      this.head(workspace),
      ...this.members()
        .filter((terminal) => terminal.workspace === workspace.name)
        .map((terminal) => this.member(terminal)),
    ]);
    this.present(rows, rows.length ? '' : NONE);
  }

  private members(): Terminal[] {
    return [...this.model.terminals.values()].filter(({ workspace }) => workspace !== null);
  }

  private followMembers(): void {
    const now = JSON.stringify(
      this.members().map((it) => [it.id, it.name, it.workspace, statusOf(it)]),
    );
    if (now !== this.shown) {
      this.shown = now;
      this.refresh();
    }
  }

  private head(workspace: Workspace): Row {
    const { actions } = this;
    const { name, env, cwd, sandbox } = workspace;
    const profile = [cwd, ...Object.keys(env)].filter(Boolean).join(' · ') || 'An empty profile';
    return item(`workspace ${name}`, {
      name,
      note: sandbox ?? '',
      place: [profile],
      tooltip: `Edit ${name}`,
      open: () => actions.edit(workspace),
      actions: [
        [`New terminal in ${name}`, addIcon, () => actions.addTerminal(workspace)],
        [`Run a command in all of ${name}`, runIcon, () => actions.broadcast(workspace)],
        [`Apply the profile of ${name} again`, refreshIcon, () => actions.apply(workspace)],
        [`Remove ${name}`, deleteIcon, () => actions.remove(workspace)],
      ],
    });
  }

  private member(terminal: Terminal): Row {
    const { id, name } = terminal;
    return item(id, {
      className: 'jp-pty-member',
      name,
      note: statusOf(terminal),
      tooltip: `Open ${name}`,
      open: () => this.commands.execute(CommandIDs.open, { terminal: id }),
      actions: [[`Take ${name} out`, closeIcon, () => this.actions.removeTerminal(terminal)]],
    });
  }
}

function statusOf({ state, busy, pending }: Terminal): string {
  if (state !== 'running') {
    return state;
  }
  return pending ? 'change waits' : busy ? 'busy' : 'idle';
}
