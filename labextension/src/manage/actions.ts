/** What a person can do to a terminal, with the questions that come first. */

import { Notification } from '@jupyterlab/apputils';

import type { IPtyModel } from '../api/model';
import type { Arguments } from '../api/rest';
import type { AgentAccess, Checkpoint, Terminal } from '../api/generated';
import type { Options } from '../options';
import type { TerminalTabs } from '../tabs/tabs';
import { jobWarning } from './ending';
import { confirm, fillIn } from './form';
import { NO_PROFILE, parseVariables, profileChanges, profileFields } from './profile';
import { sandboxField, workspaceField } from './profile';

export class TerminalActions {
  constructor(
    private readonly model: IPtyModel,
    private readonly tabs: TerminalTabs,
    private readonly options: Options,
  ) {}

  /** `folder` is absolute, or from the server's root. It gives the new tab. */
  create(folder: string) {
    return this.createIn({ cwd: folder || null, shell: this.options.current.shell || null });
  }

  async createIn(place: Arguments<'create_terminal'>) {
    return this.tabs.open((await this.model.call('create_terminal', place)).id);
  }

  async createWithOptions(here: string): Promise<void> {
    const { model } = this;
    const usual = this.options.current.shell;
    const terminal = await fillIn({
      title: 'New Persistent Terminal',
      accept: 'Create',
      fields: {
        name: { label: 'Name', placeholder: 'Automatic' },
        workspace: await workspaceField(model, null),
        sandbox: await sandboxField(model, null, "This machine, or the workspace's"),
        shell: { label: 'Shell', value: usual, placeholder: 'Your default shell' },
        folder: { label: 'Folder', value: here, placeholder: "The server's root" },
        variables: profileFields(NO_PROFILE).variables,
        record: {
          label: 'History',
          choices: { true: 'Kept', false: 'Private: never written to disk' },
        },
      },
      submit({ name, workspace, sandbox, shell, folder, variables, record }) {
        // A workspace or a sandbox has its own defaults, which what was only filled in gives way to.
        const chosen = (value: string, filledIn: string) =>
          ((workspace || sandbox) && value === filledIn ? '' : value) || null;
        return model.call('create_terminal', {
          name: name || null,
          workspace,
          sandbox,
          shell: chosen(shell, usual),
          cwd: chosen(folder, here),
          env: parseVariables(variables),
          record: record === 'true',
        });
      },
    });
    if (terminal) {
      this.tabs.open(terminal.id);
    }
  }

  async editProfile(terminal: Terminal): Promise<void> {
    const pruning = { false: 'Pruned when space runs out', true: 'Pinned: never pruned' };
    await fillIn({
      title: `Profile of “${terminal.name}”`,
      accept: 'Save',
      fields: {
        workspace: await workspaceField(this.model, terminal.workspace),
        ...profileFields(terminal),
        pinned: { label: 'History', value: String(terminal.pinned), choices: pruning },
      },
      submit: ({ workspace, pinned, ...texts }) =>
        this.model.call('configure_terminal', {
          terminal: terminal.id,
          workspace,
          pinned: pinned === 'true',
          ...profileChanges(terminal, texts),
        }),
    });
  }

  async rename(terminal: Terminal): Promise<void> {
    await fillIn({
      title: 'Rename Terminal',
      accept: 'Rename',
      fields: { name: { label: 'Name', value: terminal.name } },
      submit: ({ name }) => this.model.call('configure_terminal', { terminal: terminal.id, name }),
    });
  }

  async setAgentAccess(terminal: Terminal, agent_access: AgentAccess): Promise<void> {
    await this.model.call('configure_terminal', { terminal: terminal.id, agent_access });
  }

  async handOver(terminal: Terminal): Promise<void> {
    const { id, name, agent_access } = terminal;
    await this.model.call('hand_over_shell', { terminal: id });
    const { nested } = await this.model.call('terminal_status', { terminal: id });
    const lacking = agent_access === 'full' ? '' : ' Agents also need full access to it.';
    Notification.info(`Others may now run commands as ${nested?.login} in ${name}.${lacking}`, {
      autoClose: 8000,
    });
  }

  async interrupt(terminal: Terminal): Promise<void> {
    await this.model.call('send_signal', { terminal: terminal.id, signal: 'INT' });
  }

  async kill(terminal: Terminal): Promise<void> {
    if (await this.mayEnd(terminal, 'Kill')) {
      await this.model.call('kill_terminal', { terminal: terminal.id });
    }
  }

  async restart(terminal: Terminal): Promise<void> {
    if (await this.mayEnd(terminal, 'Restart')) {
      await this.model.call('restart_terminal', { terminal: terminal.id });
      if (terminal.state !== 'running') {
        this.tabs.open(terminal.id);
      }
    }
  }

  async delete(terminal: Terminal): Promise<void> {
    const loss = 'All of its output, commands and checkpoints will be erased for good.';
    const warning = await jobWarning(this.model, terminal);
    if (await confirm(`Delete “${terminal.name}”?`, `${warning} ${loss}`, 'Delete')) {
      await this.model.call('delete_terminal', { terminal: terminal.id });
    }
  }

  async addCheckpoint(terminal: Terminal): Promise<void> {
    await fillIn({
      title: `Add a Checkpoint to “${terminal.name}”`,
      accept: 'Add',
      fields: { label: { label: 'Label', placeholder: 'Automatic' }, note: { label: 'Note' } },
      submit: ({ label, note }) =>
        this.model.call('add_checkpoint', { terminal: terminal.id, label: label || null, note }),
    });
  }

  async restoreCheckpoint(terminal: Terminal, { id }: Checkpoint): Promise<void> {
    const restored = await this.model.call('restore_checkpoint', {
      terminal: terminal.id,
      checkpoint: id,
    });
    this.tabs.open(restored.id);
    Notification.info(restored.notice, { autoClose: 8000 });
  }

  async removeCheckpoint(terminal: Terminal, { id, label }: Checkpoint): Promise<void> {
    const loss = 'Its screen, folder and variables will be forgotten. The output stays.';
    if (await confirm(`Remove the checkpoint “${label}”?`, loss, 'Remove')) {
      await this.model.call('remove_checkpoint', { checkpoint: id, terminal: terminal.id });
    }
  }

  /** An idle shell goes without a question, since its history stays. */
  private async mayEnd(terminal: Terminal, verb: string): Promise<boolean> {
    const warning = await jobWarning(this.model, terminal);
    const title = `${verb} “${terminal.name}”?`;
    return !warning || confirm(title, `${warning} Its history stays.`, verb);
  }
}
