/** The plugins of agents' tokens. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { lockIcon } from '@jupyterlab/ui-components';

import { PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { createToken } from './dialogs';
import { TokenList } from './list';

const CREATE = 'pty:create-token';

const tokens: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:tokens',
  description: 'Makes, lists and revokes the tokens that let an agent in at the MCP address.',
  autoStart: true,
  requires: [IPtyModel, ITerminalPanel],
  optional: [ICommandPalette],
  activate(app, model: IPtyModel, panel: TerminalPanel | null, palette: ICommandPalette | null) {
    if (!panel) {
      return;
    }
    const { baseUrl } = app.serviceManager.serverSettings;
    const create = () => createToken(model, baseUrl).catch(reportFailure);
    app.commands.addCommand(CREATE, { label: 'New Agent Token…', execute: () => void create() });
    palette?.addItem({ command: CREATE, category: PALETTE_CATEGORY });
    panel.addPage({
      name: 'tokens',
      label: 'Agent Tokens',
      icon: lockIcon,
      list: new TokenList(model),
      action: ['New Token…', create],
    });
  },
};

export default [tokens];
