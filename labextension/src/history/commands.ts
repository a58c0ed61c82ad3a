/** The commands that people, agents and notebooks have run, newest first. */

import { copyIcon, fileIcon, notebookIcon, runIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Command, Source } from '../api/generated';
import { element } from '../dom';
import { Choice, iconButton, textField } from '../lists/controls';
import { clock, counted, details, outcome } from '../lists/format';
import { entry, FilteredList } from '../lists/filtered';
import { describeDuration, describeSender } from '../wording';

const PAGE_SIZE = 100;

const RESULTS = { '': 'Any result', failed: 'Failed', succeeded: 'Succeeded' };
const SOURCES = {
  '': 'Run by anyone',
  person: 'People',
  agent: 'Agents',
  notebook: 'Notebooks',
  script: 'Scripts',
};

export class CommandList extends FilteredList {
  private readonly query = textField('Filter commands');
  private readonly result = new Choice('Result', Object.entries(RESULTS), () => this.refilter());
  private readonly source = new Choice('Source', Object.entries(SOURCES), () => this.refilter());

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, PAGE_SIZE);
    this.setFilters(this.query, this.result.node, this.source.node, this.terminal.node);
    model.eventsReceived.connect((_, events) => {
      if (events.some(({ kind }) => kind === 'command')) {
        this.refresh();
      }
    }, this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const filters = {
      query: this.query.value || null,
      failed: this.result.value === null ? null : this.result.value === 'failed',
      source: this.source.value as Source | null,
      terminal: this.terminal.value,
    };
    const args = { ...filters, limit: this.limit };
    const { commands } = await this.model.call('list_commands', args, signal);
    const rows = commands.map((command) => ({
      key: String(command.id),
      version: JSON.stringify([command.terminal, command.command, command.last_line]),
      render: () => this.render(command),
    }));
    const ifEmpty = Object.values(filters).some((value) => value !== null)
      ? 'No command fits these filters.'
      : 'Commands run in any terminal are listed here.';
    this.presentNewest(rows, rows.length, counted(rows.length, 'command'), ifEmpty);
  }

  private render(command: Command): HTMLElement {
    const { id, terminal } = command;
    const act = (action: string) => () =>
      void this.commands.execute(action, { command: { ...command } });
    const show = (view: string) => () =>
      void this.commands.execute(view, { terminal, command: id });
    const text = element('span', 'jp-pty-entry-code', command.command);
    text.title = command.command;
    const facts = details(
      command.terminal,
      describeSender(command),
      clock(command.started),
      command.duration === null ? null : describeDuration(command.duration),
      command.cwd,
    );
    return entry(
      [text, outcome(command.exit_code, command.last_line === null), facts],
      show(CommandIDs.openTranscript),
      iconButton('Replay', runIcon, show(CommandIDs.replay)),
      iconButton('Copy command', copyIcon, act(CommandIDs.copyCommand)),
      iconButton('Copy output', fileIcon, act(CommandIDs.copyOutput)),
      iconButton('Insert as a notebook cell', notebookIcon, act(CommandIDs.insertCell)),
    );
  }
}
