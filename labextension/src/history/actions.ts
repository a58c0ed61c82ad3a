/** What can be done with a past command, from its block or from a list. */

import { Notification } from '@jupyterlab/apputils';
import type { INotebookTracker } from '@jupyterlab/notebook';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Command, Terminal } from '../api/generated';
import { copy, MOST_COPIED } from '../clipboard';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';
import type { Surroundings } from '../lists/place';
import type { TerminalTabs } from '../tabs/tabs';
import { asCell } from './cell';

const LOAD_MAGICS = '%load_ext jupyter_pty';
const BRIEFLY = { autoClose: 2000 };
const TO_BE_READ = { autoClose: 8000 };

export function addCommandActions(
  { app, model, palette }: Surroundings,
  tabs: TerminalTabs,
  notebooks: INotebookTracker | null,
): void {
  function target(args: ReadonlyPartialJSONObject): [Command, Terminal] | null {
    const command = (args.command as Command | undefined) ?? tabs.current?.command;
    const terminal = command && model.find(command.terminal);
    return command && terminal ? [command, terminal] : null;
  }

  function add(
    id: string,
    label: string,
    act: (command: Command, terminal: Terminal) => Promise<void> | void,
    applies: (command: Command, terminal: Terminal) => boolean = () => true,
  ): void {
    app.commands.addCommand(id, {
      label,
      isEnabled(args) {
        const found = target(args);
        return found !== null && applies(...found);
      },
      execute(args) {
        const found = target(args);
        return found && Promise.resolve(act(...found)).catch(reportFailure);
      },
    });
    palette?.addItem({ command: id, category: PALETTE_CATEGORY });
  }

  add(CommandIDs.copyCommand, 'Copy Command', async ({ command }) => {
    await copy(command);
    Notification.success('Copied the command.', BRIEFLY);
  });
  add(CommandIDs.copyOutput, "Copy Command's Output", (command) => copyOutput(model, command));
  add(
    CommandIDs.runAgain,
    'Run Command Again',
    (command, terminal) => runAgain(model, command, terminal),
    // In another shell than its own, as after ssh, the same text would do something else.
    ({ login }, { busy, nested }) => !busy && login === (nested?.login ?? null),
  );
  add(CommandIDs.insertCell, 'Insert Command as Notebook Cell', (command, terminal) => {
    const panel = notebooks?.currentWidget;
    const notebook = panel?.model?.sharedModel;
    if (!panel || !notebook) {
      Notification.warning('Open a notebook first, to insert the command there.', TO_BE_READ);
      return;
    }
    const loaded = notebook.cells.some((cell) => cell.getSource().includes(LOAD_MAGICS));
    const sources = [...(loaded ? [] : [LOAD_MAGICS]), asCell(command, terminal)];
    const below = panel.content.activeCellIndex + 1;
    const cells = sources.map((source) => ({ cell_type: 'code', source }));
    notebook.insertCells(below, cells);
    panel.content.activeCellIndex = below + cells.length - 1;
    app.shell.activateById(panel.id);
  });
}

async function copyOutput(model: IPtyModel, { id, terminal }: Command): Promise<void> {
  const args = { terminal, command_id: id, max_chars: MOST_COPIED };
  const { text, omitted_lines: omitted } = await model.call('read_output', args);
  await copy(text);
  if (omitted) {
    const gap = counted(omitted, 'line');
    Notification.warning(`Copied the output, less ${gap} in the middle.`, TO_BE_READ);
  } else {
    Notification.success('Copied the output.', BRIEFLY);
  }
}

async function runAgain(
  model: IPtyModel,
  { command, cwd }: Command,
  { id }: Terminal,
): Promise<void> {
  const now = await model.call('terminal_status', { terminal: id });
  // Given a folder, the shell comes back from it, which would undo a command such as `cd ..`.
  const folder = cwd === now.cwd ? null : cwd;
  await model.call('run_command', { terminal: id, command, cwd: folder, timeout: 0, max_chars: 1 });
}
