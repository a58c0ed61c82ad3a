/** What a person can do to a terminal, with the questions that come first. */

import type { IPtyModel } from '../api/model';
import type { Arguments } from '../api/rest';
import type { AgentAccess, Checkpoint, Terminal } from '../api/generated';
import { tell } from '../notices';
import type { Options } from '../options';
import type { TerminalTabs } from '../tabs/tabs';
import { jobWarning } from './ending';
import { confirm, fillIn } from './form';
import { ProfileForm, sandboxField, workspaceField } from './profile';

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
    const profile = new ProfileForm(model);
    const terminal = await fillIn({
      title: 'New Persistent Terminal',
      accept: 'Create',
      fields: {
        name: { label: 'Name', placeholder: 'Automatic' },
        workspace: await workspaceField(model, null),
        sandbox: await sandboxField(model, null, "This machine, or the workspace's"),
        shell: { label: 'Shell', value: usual, placeholder: 'Your default shell' },
        cwd: { label: 'Folder', value: here, placeholder: "The server's root" },
        variables: profile.fields.variables,
        record: {
          label: 'History',
          choices: { true: 'Kept', false: 'Private: never written to disk' },
        },
      },
      async submit(values) {
        const { name, workspace, sandbox, shell, cwd, record } = values;
        // A workspace or a sandbox has its own defaults, which what was only filled in gives way to.
        const chosen = (value: string, filledIn: string) =>
          ((workspace || sandbox) && value === filledIn ? '' : value) || null;
        return model.call('create_terminal', {
          name: name || null,
          workspace,
          sandbox,
          shell: chosen(shell, usual),
          cwd: chosen(cwd, here),
          env: (await profile.changes(values)).set_env,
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
    const profile = new ProfileForm(this.model, terminal, { terminal: terminal.id });
    await fillIn({
      title: `Profile of “${terminal.name}”`,
      accept: 'Save',
      fields: {
        workspace: await workspaceField(this.model, terminal.workspace),
        ...profile.fields,
        pinned: { label: 'History', value: String(terminal.pinned), choices: pruning },
      },
      submit: async ({ workspace, pinned, ...texts }) =>
        this.model.call('configure_terminal', {
          terminal: terminal.id,
          workspace,
          pinned: pinned === 'true',
          ...(await profile.changes(texts)),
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
    await tell(
      'Handed Over',
      `Others may now run commands as ${nested?.login} in ${name}.${lacking}`,
    );
  }

  async interrupt(terminal: Terminal): Promise<void> {
    await this.model.call('send_signal', { terminal: terminal.id, signal: 'INT', timeout: 0 });
  }

  /** False if the person thinks better of it. */
  async kill(terminal: Terminal): Promise<boolean> {
    const isMeant = await this.mayEnd(terminal, 'Kill');
    if (isMeant) {
      await this.model.call('kill_terminal', { terminal: terminal.id });
    }
    return isMeant;
  }

  async restart(terminal: Terminal): Promise<void> {
    if (await this.mayEnd(terminal, 'Restart')) {
      await this.model.call('restart_terminal', { terminal: terminal.id });
      if (terminal.state !== 'running') {
        this.tabs.open(terminal.id);
      }
    }
  }

  async delete(terminal: Terminal): Promise<boolean> {
    const loss = 'All of its output, commands and checkpoints will be erased for good.';
    const warning = await jobWarning(this.model, terminal);
    const isMeant = await confirm(`Delete “${terminal.name}”?`, `${warning} ${loss}`, 'Delete');
    if (isMeant) {
      await this.model.call('delete_terminal', { terminal: terminal.id });
    }
    return isMeant;
  }

  async addCheckpoint(likely: Terminal | undefined): Promise<void> {
    const newestFirst = [...this.model.terminals.values()].reverse();
    if (!newestFirst.length) {
      throw new Error('A checkpoint marks a moment in a terminal. Start one first.');
    }
    const choices = Object.fromEntries(newestFirst.map(({ id, name }) => [id, name]));
    await fillIn({
      title: 'Add a Checkpoint',
      accept: 'Add',
      fields: {
        label: { label: 'Label', placeholder: 'Automatic' },
        note: { label: 'Note' },
        terminal: { label: 'Terminal', value: likely?.id, choices },
      },
      submit: ({ terminal, label, note }) =>
        this.model.call('add_checkpoint', { terminal, label: label || null, note }),
    });
  }

  async restoreCheckpoint({ id }: Checkpoint): Promise<void> {
    const restored = await this.model.call('restore_checkpoint', { checkpoint: id });
    await tell(`Restored as “${restored.name}”`, restored.notice);
    this.tabs.open(restored.id);
  }

  async removeCheckpoint({ id, label }: Checkpoint): Promise<void> {
    const loss = 'Its screen, folder and variables will be forgotten. The output stays.';
    if (await confirm(`Remove the checkpoint “${label}”?`, loss, 'Remove')) {
      await this.model.call('remove_checkpoint', { checkpoint: id });
    }
  }

  /** An idle shell goes without a question, since its history stays. */
  private async mayEnd(terminal: Terminal, verb: string): Promise<boolean> {
    const warning = await jobWarning(this.model, terminal);
    const title = `${verb} “${terminal.name}”?`;
    return !warning || confirm(title, `${warning} Its history stays.`, verb);
  }
}
