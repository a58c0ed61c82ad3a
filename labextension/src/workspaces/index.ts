/** The plugin of the panel's page of workspaces. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { ITerminalActions } from '../manage';
import type { TerminalActions } from '../manage/actions';
import { workspaceIcon } from '../icons';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { WorkspaceActions } from './actions';
import { WorkspaceList } from './list';

const workspaces: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:workspaces',
  description: 'Groups terminals under a shared profile, and runs a command in all of a group.',
  autoStart: true,
  requires: [IPtyModel, ITerminalPanel, ITerminalActions],
  optional: [ICommandPalette],
  activate(
    app,
    model: IPtyModel,
    panel: TerminalPanel | null,
    terminals: TerminalActions,
    palette: ICommandPalette | null,
  ) {
    if (!panel) {
      return;
    }
    const actions = new WorkspaceActions(app, model, terminals);
    const create = () => actions.create().catch(reportFailure);
    const command = CommandIDs.createWorkspace;
    app.commands.addCommand(command, {
      label: 'New Terminal Workspace…',
      execute: () => void create(),
    });
    palette?.addItem({ command, category: PALETTE_CATEGORY });
    panel.addPage({
      name: 'workspaces',
      label: 'Workspaces',
      icon: workspaceIcon,
      list: new WorkspaceList(model, app.commands, actions),
      action: ['New Workspace…', create],
    });
  },
};

export default [workspaces];
