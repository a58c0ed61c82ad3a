/** The checkpoints of the terminal that is selected in the list. */

import { Time } from '@jupyterlab/coreutils';
import { deleteIcon, launchIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Checkpoint, Terminal } from '../api/generated';
import { element } from '../dom';
import { reportFailure } from '../failures';
import type { TerminalActions } from '../manage/actions';
import { actionButton, emptyState } from './parts';
import { Section } from './section';

const NO_TERMINAL = 'Select a terminal to see its checkpoints.';
const NO_CHECKPOINT =
  'None yet. Add one with + to mark the output, folder and variables of this moment.';

export class CheckpointList extends Section {
  private terminal: Terminal | undefined;

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
    private readonly actions: TerminalActions,
  ) {
    super(model, 'checkpoints');
    this.addClass('jp-pty-checkpoint-list');
    model.checkpointsChanged.connect(() => this.reload(), this);
  }

  setTerminal(terminal: Terminal | undefined): void {
    const isOther = terminal?.id !== this.terminal?.id;
    this.terminal = terminal;
    if (isOther) {
      this.node.replaceChildren();
      this.reload();
    }
  }

  protected async rows(signal: AbortSignal): Promise<HTMLElement[]> {
    const { terminal, model } = this;
    if (!terminal) {
      return [emptyState(NO_TERMINAL)];
    }
    const query = { terminal: terminal.id };
    const { checkpoints } = await model.call('list_checkpoints', query, signal);
    const rows = checkpoints.reverse().map((checkpoint) => this.row(terminal, checkpoint));
    return rows.length ? rows : [emptyState(NO_CHECKPOINT)];
  }

  private row(terminal: Terminal, checkpoint: Checkpoint): HTMLElement {
    const { label, note, line, created, cwd } = checkpoint;
    const open = element(
      'button',
      'jp-pty-item-text',
      element('span', 'jp-pty-item-name', label),
      element('span', 'jp-pty-item-user', `line ${line.toLocaleString()}`),
      element('span', 'jp-pty-item-place', note || Time.format(new Date(created * 1000))),
    );
    open.title = ['Show the output from here', Time.format(new Date(created * 1000)), cwd, note]
      .join('\n')
      .trim();
    open.addEventListener('click', () => {
      const place = { terminal: terminal.id, line: line + 1 };
      this.commands.execute(CommandIDs.openTranscript, place).catch(reportFailure);
    });
    const restore = actionButton(`Restore ${label} in a new terminal`, launchIcon, () => {
      this.actions.restoreCheckpoint(terminal, checkpoint).catch(reportFailure);
    });
    const remove = actionButton(`Remove ${label}`, deleteIcon, () => {
      this.actions.removeCheckpoint(terminal, checkpoint).catch(reportFailure);
    });
    return element(
      'div',
      'jp-pty-item',
      open,
      element('div', 'jp-pty-item-actions', restore, remove),
    );
  }
}
