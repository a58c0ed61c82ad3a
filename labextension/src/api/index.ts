import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

import { IPtyModel, PtyModel } from './model';

const model: JupyterFrontEndPlugin<IPtyModel> = {
  id: 'jupyter-pty:model',
  description: 'Follows the terminals, events and grid of the host.',
  provides: IPtyModel,
  activate: (app) => new PtyModel(app.serviceManager.serverSettings),
};

export default [model];
