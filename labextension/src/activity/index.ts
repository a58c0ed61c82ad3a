/** The plugin of the activity pane. */

import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

import { CommandIDs } from '../api/commands';
import { IPtyModel } from '../api/model';
import { agentIcon } from '../icons';
import { addListCommand, outputOpener } from '../lists/place';
import { ActivityFeed } from './feed';

const activity: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:activity',
  description: 'Shows what agents do in terminals, as it happens.',
  autoStart: true,
  requires: [IPtyModel],
  optional: [ICommandPalette, ILayoutRestorer],
  activate(
    app,
    model: IPtyModel,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
  ) {
    if (model.enabled) {
      addListCommand(
        { app, model, palette, restorer },
        {
          command: CommandIDs.activity,
          label: 'Show Agent Activity',
          title: 'Agent Activity',
          icon: agentIcon,
          create: () => new ActivityFeed(model, outputOpener(app)),
        },
      );
    }
  },
};

export default [activity];
