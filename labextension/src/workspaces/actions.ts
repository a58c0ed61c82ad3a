/** What a person can do to a workspace, with the questions that come first. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal, Workspace } from '../api/generated';
import { reveal } from '../lists/place';
import type { TerminalActions } from '../manage/actions';
import { confirm, fillIn } from '../manage/form';
import { ProfileForm, sandboxField } from '../manage/profile';
import { BroadcastView } from './broadcast';

export class WorkspaceActions {
  /** By workspace. */
  private readonly broadcasts = new Map<string, BroadcastView>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly terminals: TerminalActions,
  ) {}

  async create(): Promise<void> {
    const profile = new ProfileForm(this.model);
    await fillIn({
      title: 'New Workspace',
      accept: 'Create',
      fields: { name: { label: 'Name' }, ...(await this.placeFields()), ...profile.fields },
      submit: async (values) => {
        const { name, cwd, shell, sandbox } = values;
        const { set_env: env, startup_commands } = await profile.changes(values);
        const workspace = { name, cwd, shell, sandbox, env, startup_commands };
        return this.model.call('create_workspace', workspace);
      },
    });
  }

  async edit(workspace: Workspace): Promise<void> {
    const { name } = workspace;
    const profile = new ProfileForm(this.model, workspace, { workspace: name });
    await fillIn({
      title: `Workspace “${name}”`,
      accept: 'Save',
      fields: { ...(await this.placeFields(workspace)), ...profile.fields },
      submit: async (values) => {
        const { cwd, shell, sandbox } = values;
        const changes = await profile.changes(values);
        return this.model.call('configure_workspace', { name, cwd, shell, sandbox, ...changes });
      },
    });
  }

  async addTerminal({ name }: Workspace): Promise<void> {
    await this.terminals.createIn({ workspace: name });
  }

  async removeTerminal({ id }: Terminal): Promise<void> {
    await this.model.call('configure_terminal', { terminal: id, workspace: '' });
  }

  broadcast({ name }: Workspace): void {
    let view = this.broadcasts.get(name);
    if (!view || view.isDisposed) {
      view = new BroadcastView(this.model, name, (terminal) => {
        void this.app.commands.execute(CommandIDs.open, { terminal });
      });
      view.id = `pty-broadcast-${encodeURIComponent(name)}`;
      this.broadcasts.set(name, view);
    }
    reveal(this.app, view);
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

  private async placeFields(workspace?: Workspace) {
    return {
      cwd: { label: 'Folder', value: workspace?.cwd ?? '', placeholder: "Each terminal's own" },
      shell: { label: 'Shell', value: workspace?.shell ?? '', placeholder: 'Your default shell' },
      sandbox: await sandboxField(this.model, workspace?.sandbox ?? null, 'This machine'),
    };
  }
}
