/** The checkpoints of every terminal, newest first. */

import { deleteIcon, launchIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Checkpoint } from '../api/generated';
import type { TerminalActions } from '../manage/actions';
import { clock } from '../lists/format';
import type { Row } from '../lists/rows';
import { item, Section } from './section';

const NONE =
  'No checkpoints yet. One marks a terminal’s output, folder and variables at this moment, so ' +
  'that you can read on from there, or open a new terminal like it.';

export class CheckpointList extends Section {
  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
    private readonly actions: TerminalActions,
  ) {
    super(model, 'checkpoints', 'jp-pty-checkpoint-list');
    model.checkpointsChanged.connect(() => this.refresh(), this);
    model.eventsReceived.connect((_, events) => {
      if (events.some(({ action }) => action === 'renamed' || action === 'deleted')) {
        this.refresh();
      }
    }, this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { checkpoints } = await this.model.call('list_checkpoints', {}, signal);
    const rows = checkpoints.reverse().map((checkpoint) => this.row(checkpoint));
    this.present(rows, rows.length ? '' : NONE);
  }

  private row(checkpoint: Checkpoint): Row {
    const { actions, commands } = this;
    const { id, terminal, label, note, line, created, cwd } = checkpoint;
    return item(id, {
      name: label,
      note: clock(created),
      place: [`${terminal} · ${note || `line ${line.toLocaleString()}`}`],
      tooltip: ['Show the output from here', cwd, note].join('\n').trim(),
      open: () => commands.execute(CommandIDs.openTranscript, { terminal, line: line + 1 }),
      actions: [
        [
          `Restore ${label} in a new terminal`,
          launchIcon,
          () => actions.restoreCheckpoint(checkpoint),
        ],
        [`Remove ${label}`, deleteIcon, () => actions.removeCheckpoint(checkpoint)],
      ],
    });
  }
}
