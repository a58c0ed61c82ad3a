/** The commands that people, agents and notebooks have run, newest first. */

import { copyIcon, fileIcon, notebookIcon, runIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import type { Command, Source } from '../api/generated';
import { element } from '../dom';
import { Choice, iconButton, textField } from '../lists/controls';
import { clock, counted, details, outcome } from '../lists/format';
import { HostList } from '../lists/list';
import type { OpenOutput } from '../lists/list';
import { entry } from '../lists/rows';
import { describeDuration, describeSender } from '../wording';
import type { CommandActions } from './actions';

const PAGE_SIZE = 100;
const HOST_LIMIT = 10_000;
/** Milliseconds for which commands that start and end are gathered into one refresh. */
const GATHER = 300;

const RESULTS = { '': 'Any result', failed: 'Failed', succeeded: 'Succeeded' };
const SOURCES = {
  '': 'Run by anyone',
  person: 'People',
  agent: 'Agents',
  notebook: 'Notebooks',
  script: 'Scripts',
};

export class CommandList extends HostList {
  private readonly query = textField('Filter commands');
  private readonly result = new Choice('Result', Object.entries(RESULTS), () => this.restart());
  private readonly source = new Choice('Source', Object.entries(SOURCES), () => this.restart());
  private limit = PAGE_SIZE;
  private loading = 0;
  private gathering: number | undefined;

  constructor(
    model: IPtyModel,
    private readonly openOutput: OpenOutput,
    private readonly actions: CommandActions,
  ) {
    super(model);
    this.setFilters(this.query, this.result.node, this.source.node, this.terminal.node);
    model.eventsReceived.connect((_, events) => {
      if (events.some(({ kind }) => kind === 'command')) {
        this.refreshSoon();
      }
    }, this);
  }

  protected override restart(delay?: number): void {
    this.limit = PAGE_SIZE;
    super.restart(delay);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const filters = {
      query: this.query.value || null,
      failed: this.result.value === null ? null : this.result.value === 'failed',
      source: this.source.value as Source | null,
      terminal: this.terminal.value,
    };
    this.loading++;
    const { commands } = await this.model
      .call('list_commands', { ...filters, limit: this.limit }, signal)
      .finally(() => this.loading--);
    const rows = commands.map((command) => ({
      key: JSON.stringify([command.id, command.terminal, command.command, command.last_line]),
      render: () => this.render(command),
    }));
    const count = counted(rows.length, 'command');
    if (rows.length === this.limit) {
      this.present(rows, `The newest ${count}`, this.limit < HOST_LIMIT);
    } else if (Object.values(filters).some((value) => value !== null)) {
      this.present(rows, rows.length ? count : 'No command fits these filters.');
    } else {
      this.present(rows, rows.length ? count : 'Commands run in any terminal are listed here.');
    }
  }

  protected extend(signal: AbortSignal): Promise<void> {
    this.limit = Math.min(2 * this.limit, HOST_LIMIT);
    return this.load(signal);
  }

  /** It lets a request finish, or a steady run of commands would abort every one. */
  private refreshSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      if (this.loading) {
        this.refreshSoon();
      } else {
        this.refresh();
      }
    }, GATHER);
  }

  private render(command: Command): HTMLElement {
    const { actions } = this;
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
      () => this.openOutput(command.terminal, command.first_line),
      iconButton('Replay', runIcon, () => actions.replay(command)),
      iconButton('Copy command', copyIcon, () => actions.copyCommand(command)),
      iconButton('Copy output', fileIcon, () => actions.copyOutput(command)),
      iconButton('Insert as a notebook cell', notebookIcon, () => actions.insertCell(command)),
    );
  }
}
