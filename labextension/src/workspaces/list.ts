/** The workspaces, each with its terminals. */

import { addIcon, closeIcon, deleteIcon, refreshIcon, runIcon } from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal, Workspace } from '../api/generated';
import { element } from '../dom';
import { reportFailure } from '../failures';
import { actionButton, emptyState } from '../panel/parts';
import { Section } from '../panel/section';
import type { WorkspaceActions } from './actions';

const NONE =
  'None yet. Add one with + to give several terminals the same variables, folder and shell.';

type Action = [label: string, icon: LabIcon, act: () => Promise<unknown>];

export class WorkspaceList extends Section {
  private shown = '';

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
    private readonly actions: WorkspaceActions,
  ) {
    super(model, 'workspaces');
    this.addClass('jp-pty-workspace-list');
    model.terminalsChanged.connect(() => this.followMembers(), this);
  }

  protected async rows(signal: AbortSignal): Promise<HTMLElement[]> {
    const { workspaces } = await this.model.call('list_workspaces', {}, signal);
    const rows = workspaces.flatMap((workspace) => [
      this.head(workspace),
      ...this.members()
        .filter((terminal) => terminal.workspace === workspace.name)
        .map((terminal) => this.member(terminal)),
    ]);
    return rows.length ? rows : [emptyState(NONE)];
  }

  private members(): Terminal[] {
    return [...this.model.terminals.values()].filter(({ workspace }) => workspace !== null);
  }

  private followMembers(): void {
    const now = JSON.stringify(this.members().map((it) => [it.name, it.workspace, statusOf(it)]));
    if (now !== this.shown) {
      this.shown = now;
      this.reload();
    }
  }

  private head(workspace: Workspace): HTMLElement {
    const { actions } = this;
    const { name, env, cwd, sandbox } = workspace;
    const profile = [cwd, ...Object.keys(env)].filter(Boolean).join(' · ') || 'An empty profile';
    return row(
      'jp-pty-item',
      [name, sandbox ?? '', profile],
      [`Edit ${name}`, () => actions.edit(workspace)],
      [`New terminal in ${name}`, addIcon, () => actions.addTerminal(workspace)],
      [`Run a command in all of ${name}`, runIcon, () => actions.broadcast(workspace)],
      [`Apply the profile of ${name} again`, refreshIcon, () => actions.apply(workspace)],
      [`Remove ${name}`, deleteIcon, () => actions.remove(workspace)],
    );
  }

  private member(terminal: Terminal): HTMLElement {
    const { id, name } = terminal;
    return row(
      'jp-pty-item jp-pty-member',
      [name, statusOf(terminal)],
      [`Open ${name}`, () => this.commands.execute(CommandIDs.open, { terminal: id })],
      [`Take ${name} out`, closeIcon, () => this.actions.removeTerminal(terminal)],
    );
  }
}

function statusOf({ state, busy, pending }: Terminal): string {
  if (state !== 'running') {
    return state;
  }
  return pending ? 'change waits' : busy ? 'busy' : 'idle';
}

function row(
  className: string,
  [name, note, place]: [string, string, string?],
  [title, onClick]: [string, () => Promise<unknown>],
  ...actions: Action[]
): HTMLElement {
  const text = element(
    'button',
    'jp-pty-item-text',
    element('span', 'jp-pty-item-name', name),
    element('span', 'jp-pty-item-user', note),
    place === undefined ? '' : element('span', 'jp-pty-item-place', place),
  );
  text.title = title;
  text.addEventListener('click', () => void onClick().catch(reportFailure));
  const buttons = actions.map(([label, icon, act]) =>
    actionButton(label, icon, () => void act().catch(reportFailure)),
  );
  return element('div', className, text, element('div', 'jp-pty-item-actions', ...buttons));
}
