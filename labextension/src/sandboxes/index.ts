/** The plugin of the panel's page of sandboxes. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { ITerminalActions } from '../manage';
import type { TerminalActions } from '../manage/actions';
import { sandboxIcon } from '../icons';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { createSandbox } from './dialogs';
import { SandboxList } from './list';
import { Logins } from './logins';

const sandboxes: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:sandboxes',
  description: 'Creates, lists and removes the places where terminals can run.',
  autoStart: true,
  requires: [IPtyModel, ITerminalPanel, ITerminalActions],
  optional: [ICommandPalette],
  activate(
    app,
    model: IPtyModel,
    panel: TerminalPanel | null,
    actions: TerminalActions,
    palette: ICommandPalette | null,
  ) {
    const logins = new Logins(model, app.commands);
    // Until then, Lab shows no toast.
    void app.restored.then(() => logins.start());
    app.commands.addCommand(CommandIDs.logIn, {
      label: 'Log In Again',
      execute({ terminal }) {
        const sandbox = typeof terminal === 'string' && model.find(terminal)?.sandbox;
        return sandbox ? logins.logIn(sandbox).catch(reportFailure) : undefined;
      },
    });
    if (!panel) {
      return;
    }
    const create = () => createSandbox(model).catch(reportFailure);
    app.commands.addCommand(CommandIDs.createSandbox, {
      label: 'New Sandbox…',
      execute: () => void create(),
    });
    palette?.addItem({ command: CommandIDs.createSandbox, category: PALETTE_CATEGORY });
    panel.addPage({
      name: 'sandboxes',
      label: 'Sandboxes',
      icon: sandboxIcon,
      list: new SandboxList(model, actions),
      action: ['New Sandbox…', create],
    });
  },
};

export default [sandboxes];
