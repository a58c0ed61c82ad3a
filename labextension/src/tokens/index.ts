/** The plugins of agents' tokens. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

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
    const create = () => void createToken(model, baseUrl).catch(reportFailure);
    app.commands.addCommand(CREATE, { label: 'New Agent Token…', execute: create });
    palette?.addItem({ command: CREATE, category: PALETTE_CATEGORY });
    panel.addSection('Agent Tokens', new TokenList(model), 'New agent token', create);
  },
};

export default [tokens];
