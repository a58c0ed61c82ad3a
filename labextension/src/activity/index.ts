/** The plugin of the activity pane. */

import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IStateDB } from '@jupyterlab/statedb';

import { CommandIDs } from '../api/commands';
import { IPtyModel } from '../api/model';
import { agentIcon } from '../icons';
import { addListCommand, outputOpener } from '../lists/place';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { ActivityFeed } from './feed';
import { Unseen } from './unseen';

const activity: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:activity',
  description: 'Shows what agents do in terminals, as it happens.',
  autoStart: true,
  requires: [IPtyModel],
  optional: [ICommandPalette, ILayoutRestorer, ITerminalPanel, IStateDB],
  activate(
    app,
    model: IPtyModel,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
    panel: TerminalPanel | null,
    state: IStateDB | null,
  ) {
    if (model.enabled) {
      const open = () => void app.commands.execute(CommandIDs.activity);
      const unseen = new Unseen(model, state, panel?.addCount('Agent Activity', agentIcon, open));
      addListCommand(
        { app, model, palette, restorer },
        {
          command: CommandIDs.activity,
          label: 'Show Agent Activity',
          title: 'Agent Activity',
          icon: agentIcon,
          create: () => new ActivityFeed(model, outputOpener(app), (id) => unseen.markSeen(id)),
        },
      );
    }
  },
};

export default [activity];
