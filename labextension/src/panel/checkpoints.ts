/** The checkpoints of the terminal that is selected in the list. */

import { Time } from '@jupyterlab/coreutils';
import { deleteIcon, launchIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Checkpoint, Terminal } from '../api/generated';
import type { TerminalActions } from '../manage/actions';
import type { Row } from '../lists/rows';
import { item, Section } from './section';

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
    super(model, 'checkpoints', 'jp-pty-checkpoint-list');
    model.checkpointsChanged.connect(() => this.refresh(), this);
  }

  setTerminal(terminal: Terminal | undefined): void {
    const isOther = terminal?.id !== this.terminal?.id;
    this.terminal = terminal;
    if (isOther) {
      this.present([], '');
      this.restart();
    }
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { terminal, model } = this;
    if (!terminal) {
      this.present([], NO_TERMINAL);
      return;
    }
    const query = { terminal: terminal.id };
    const { checkpoints } = await model.call('list_checkpoints', query, signal);
    const rows = checkpoints.reverse().map((checkpoint) => this.row(terminal, checkpoint));
    this.present(rows, rows.length ? '' : NO_CHECKPOINT);
  }

  private row(terminal: Terminal, checkpoint: Checkpoint): Row {
    const { actions, commands } = this;
    const { id, label, note, line, created, cwd } = checkpoint;
    const made = Time.format(new Date(created * 1000));
    return item(id, {
      name: label,
      note: `line ${line.toLocaleString()}`,
      place: [note || made],
      tooltip: ['Show the output from here', made, cwd, note].join('\n').trim(),
      open: () =>
        commands.execute(CommandIDs.openTranscript, { terminal: terminal.id, line: line + 1 }),
      actions: [
        [
          `Restore ${label} in a new terminal`,
          launchIcon,
          () => actions.restoreCheckpoint(terminal, checkpoint),
        ],
        [`Remove ${label}`, deleteIcon, () => actions.removeCheckpoint(terminal, checkpoint)],
      ],
    });
  }
}
