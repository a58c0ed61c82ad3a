import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { Token } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { ITerminalActions } from '../manage';
import type { TerminalActions } from '../manage/actions';
import { IOptions } from '../options';
import type { Options } from '../options';
import { ITerminalTabs } from '../tabs/tabs';
import type { TerminalTabs } from '../tabs/tabs';
import { TerminalPanel } from './panel';

/** Just under Lab's Running tab. */
const RANK = 250;

/** Null when the server does not have the extension. */
export const ITerminalPanel = new Token<TerminalPanel | null>(
  'jupyter-pty:ITerminalPanel',
  'The side panel, to which plugins add their sections.',
);

const panelPlugin: JupyterFrontEndPlugin<TerminalPanel | null> = {
  id: 'jupyter-pty:panel',
  description: 'Lists every terminal, and its checkpoints, in the side bar.',
  autoStart: true,
  provides: ITerminalPanel,
  requires: [IPtyModel, ITerminalActions, ITerminalTabs, IOptions],
  optional: [ILayoutRestorer, ICommandPalette],
  activate(
    app,
    model: IPtyModel,
    actions: TerminalActions,
    tabs: TerminalTabs,
    options: Options,
    restorer: ILayoutRestorer | null,
    palette: ICommandPalette | null,
  ) {
    if (!model.enabled) {
      return null;
    }
    const panel = new TerminalPanel(model, app.commands, actions, options);
    app.shell.add(panel, 'left', { rank: RANK, type: 'Persistent Terminals' });
    restorer?.add(panel, panel.id);
    void app.started.then(() => panel.addTools());
    tabs.tracker.currentChanged.connect((_, tab) => panel.list.select(tab?.content.terminalId));
    app.commands.addCommand(CommandIDs.showPanel, {
      label: 'Show Persistent Terminals',
      execute: () => app.shell.activateById(panel.id),
    });
    palette?.addItem({ command: CommandIDs.showPanel, category: PALETTE_CATEGORY });
    return panel;
  },
};

export default [panelPlugin];
