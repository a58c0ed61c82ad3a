/** What a person can do to a terminal, with the questions that come first. */

import { Notification } from '@jupyterlab/apputils';

import type { IPtyModel } from '../api/model';
import type { AgentAccess, Checkpoint, Restored, Terminal } from '../api/types';
import type { Options } from '../options';
import type { TerminalTabs } from '../tabs/tabs';
import { shorten } from '../wording';
import { confirm, fillIn } from './form';

export class TerminalActions {
  constructor(
    private readonly model: IPtyModel,
    private readonly tabs: TerminalTabs,
    private readonly options: Options,
  ) {}

  /** `folder` is absolute, or from the server's root. It gives the new tab. */
  async create(folder: string) {
    return this.tabs.open((await this.start({ folder, shell: this.options.current.shell })).id);
  }

  async createWithOptions(folder: string): Promise<void> {
    const terminal = await fillIn({
      title: 'New Persistent Terminal',
      accept: 'Create',
      fields: {
        name: { label: 'Name', placeholder: 'Automatic' },
        shell: {
          label: 'Shell',
          value: this.options.current.shell,
          placeholder: 'Your default shell',
        },
        folder: { label: 'Folder', value: folder, placeholder: "The server's root" },
        variables: {
          label: 'Variables',
          placeholder: 'NAME=value, one to a line',
          isMultiline: true,
        },
      },
      submit: (values) => this.start(values),
    });
    if (terminal) {
      this.tabs.open(terminal.id);
    }
  }

  async rename(terminal: Terminal): Promise<void> {
    await fillIn({
      title: 'Rename Terminal',
      accept: 'Rename',
      fields: { name: { label: 'Name', value: terminal.name } },
      submit: ({ name }) => this.model.request('PATCH', route(terminal), { name }),
    });
  }

  async setAgentAccess(terminal: Terminal, agent_access: AgentAccess): Promise<void> {
    await this.model.request('PATCH', route(terminal), { agent_access });
  }

  async interrupt(terminal: Terminal): Promise<void> {
    await this.model.request('POST', `${route(terminal)}/signal`, { signal: 'INT' });
  }

  async kill(terminal: Terminal): Promise<void> {
    if (await mayEnd(terminal, 'Kill')) {
      await this.model.request('POST', `${route(terminal)}/kill`);
    }
  }

  async restart(terminal: Terminal): Promise<void> {
    if (await mayEnd(terminal, 'Restart')) {
      await this.model.request('POST', `${route(terminal)}/restart`);
      if (terminal.state !== 'running') {
        this.tabs.open(terminal.id);
      }
    }
  }

  async delete(terminal: Terminal): Promise<void> {
    const loss = 'All of its output, commands and checkpoints will be erased for good.';
    if (await confirm(`Delete “${terminal.name}”?`, `${jobWarning(terminal)} ${loss}`, 'Delete')) {
      await this.model.request('DELETE', route(terminal));
    }
  }

  async addCheckpoint(terminal: Terminal): Promise<void> {
    await fillIn({
      title: `Add a Checkpoint to “${terminal.name}”`,
      accept: 'Add',
      fields: { label: { label: 'Label', placeholder: 'Automatic' }, note: { label: 'Note' } },
      submit: ({ label, note }) =>
        this.model.request('POST', `${route(terminal)}/checkpoints`, {
          label: label || null,
          note,
        }),
    });
  }

  async restoreCheckpoint(terminal: Terminal, { id }: Checkpoint): Promise<void> {
    const address = `${route(terminal)}/restore`;
    const restored = await this.model.request<Restored>('POST', address, { checkpoint: id });
    this.tabs.open(restored.id);
    Notification.info(restored.notice, { autoClose: 8000 });
  }

  async removeCheckpoint(terminal: Terminal, { id, label }: Checkpoint): Promise<void> {
    const loss = 'Its screen, folder and variables will be forgotten. The output stays.';
    if (await confirm(`Remove the checkpoint “${label}”?`, loss, 'Remove')) {
      await this.model.request('DELETE', `/checkpoints/${id}`, { terminal: terminal.id });
    }
  }

  private async start({ name = '', shell = '', folder = '', variables = '' }): Promise<Terminal> {
    return this.model.request('POST', '/terminals', {
      name: name || null,
      shell: shell || null,
      cwd: folder || null,
      env: parseVariables(variables),
    });
  }
}

function route({ id }: Terminal): string {
  return `/terminals/${id}`;
}

/** An idle shell goes without a question, since its history stays. */
async function mayEnd(terminal: Terminal, verb: string): Promise<boolean> {
  const warning = jobWarning(terminal);
  return !warning || confirm(`${verb} “${terminal.name}”?`, `${warning} Its history stays.`, verb);
}

function jobWarning({ state, command, program }: Terminal): string {
  const job = state === 'running' ? (command ?? program) : null;
  return job === null ? '' : `It is running “${shorten(job, 60)}”, which will be ended.`;
}

function parseVariables(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^\s*([^=\s]+)=(.*)$/.exec(line) ?? [];
      if (name === undefined) {
        throw new Error(`Write each variable as NAME=value. “${shorten(line, 40)}” is not.`);
      }
      return [name, value];
    }),
  );
}
