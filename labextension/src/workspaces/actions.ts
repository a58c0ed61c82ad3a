/** What a person can do to a workspace, with the questions that come first. */

import { Notification } from '@jupyterlab/apputils';

import type { IPtyModel } from '../api/model';
import type { Terminal, Workspace } from '../api/generated';
import type { TerminalActions } from '../manage/actions';
import { confirm, fillIn } from '../manage/form';
import { linesOf, NO_PROFILE, parseVariables } from '../manage/profile';
import { profileChanges, profileFields, sandboxField } from '../manage/profile';
import { broadcast } from './broadcast';

export class WorkspaceActions {
  constructor(
    private readonly model: IPtyModel,
    private readonly terminals: TerminalActions,
  ) {}

  async create(): Promise<void> {
    await fillIn({
      title: 'New Workspace',
      accept: 'Create',
      fields: { name: { label: 'Name' }, ...(await this.fields()) },
      submit: ({ variables, startup, ...others }) =>
        this.model.call('create_workspace', {
          ...others,
          env: parseVariables(variables),
          startup_commands: linesOf(startup),
        }),
    });
  }

  async edit(workspace: Workspace): Promise<void> {
    await fillIn({
      title: `Workspace “${workspace.name}”`,
      accept: 'Save',
      fields: await this.fields(workspace),
      submit: ({ variables, startup, ...others }) =>
        this.model.call('configure_workspace', {
          name: workspace.name,
          ...others,
          ...profileChanges(workspace, { variables, startup }),
        }),
    });
  }

  async addTerminal({ name }: Workspace): Promise<void> {
    await this.terminals.createIn({ workspace: name });
  }

  async removeTerminal({ id }: Terminal): Promise<void> {
    await this.model.call('configure_terminal', { terminal: id, workspace: '' });
  }

  broadcast({ name }: Workspace): Promise<void> {
    return broadcast(this.model, name);
  }

  async apply(workspace: Workspace): Promise<void> {
    await this.model.call('apply_workspace', { name: workspace.name });
    Notification.success('Each live terminal gets the profile at its next free prompt.', {
      autoClose: 4000,
    });
  }

  async remove(workspace: Workspace): Promise<void> {
    const effect = 'Its terminals run on, without its variables.';
    if (await confirm(`Remove the workspace “${workspace.name}”?`, effect, 'Remove')) {
      await this.model.call('remove_workspace', { name: workspace.name });
    }
  }

  private async fields(workspace?: Workspace) {
    return {
      cwd: { label: 'Folder', value: workspace?.cwd ?? '', placeholder: "Each terminal's own" },
      shell: { label: 'Shell', value: workspace?.shell ?? '', placeholder: 'Your default shell' },
      sandbox: await sandboxField(this.model, workspace?.sandbox ?? null, 'This machine'),
      ...profileFields(workspace ?? NO_PROFILE),
    };
  }
}
