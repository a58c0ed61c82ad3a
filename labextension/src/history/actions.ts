/** What can be done with a past command. None of it runs the command. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import type { INotebookTracker } from '@jupyterlab/notebook';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Command } from '../api/generated';
import { copy, MOST_COPIED } from '../clipboard';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';

const LOAD_MAGICS = '%load_ext jupyter_pty';
const BRIEFLY = { autoClose: 2000 };
const TO_BE_READ = { autoClose: 8000 };

export class CommandActions {
  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly notebooks: INotebookTracker | null,
  ) {}

  replay({ id, terminal }: Command): void {
    void this.app.commands.execute(CommandIDs.replay, { terminal, command: id });
  }

  copyCommand({ command }: Command): void {
    void copy(command).then(() => Notification.success('Copied the command.', BRIEFLY));
  }

  copyOutput({ id, terminal }: Command): void {
    this.model
      .call('read_output', { terminal, command_id: id, max_chars: MOST_COPIED })
      .then(async ({ text, omitted_lines: omitted }) => {
        await copy(text);
        if (omitted) {
          const gap = counted(omitted, 'line');
          Notification.warning(`Copied the output, less ${gap} in the middle.`, TO_BE_READ);
        } else {
          Notification.success('Copied the output.', BRIEFLY);
        }
      })
      .catch(reportFailure);
  }

  /** Below the active cell of the notebook that was last in use. */
  insertCell({ command }: Command): void {
    const panel = this.notebooks?.currentWidget;
    const notebook = panel?.model?.sharedModel;
    if (!panel || !notebook) {
      Notification.warning('Open a notebook first, to insert the command there.', TO_BE_READ);
      return;
    }
    const loaded = notebook.cells.some((cell) => cell.getSource().includes(LOAD_MAGICS));
    const sources = [...(loaded ? [] : [LOAD_MAGICS]), asMagic(command)];
    const below = panel.content.activeCellIndex + 1;
    const cells = sources.map((source) => ({ cell_type: 'code', source }));
    notebook.insertCells(below, cells);
    panel.content.activeCellIndex = below + cells.length - 1;
    this.app.shell.activateById(panel.id);
  }
}

/** A line magic ends at its line, takes a last backslash for itself, and reads options first. */
function asMagic(command: string): string {
  if (/\n|\\$/.test(command)) {
    return `%%pty\n${command}`;
  }
  return `%pty run ${/^\s*-/.test(command) ? '-- ' : ''}${command}`;
}
