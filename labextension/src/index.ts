/** The plugins. Each only wires a part of the extension into JupyterLab or Notebook. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ISettingRegistry } from '@jupyterlab/settingregistry';

import activity from './activity';
import api from './api';
import cell from './cell';
import { guardClicks } from './clicks';
import grid from './grid';
import history from './history';
import inspector from './inspector';
import manage from './manage';
import notifiers from './notifiers';
import { noticesPlugin } from './notices';
import panel from './panel';
import plots from './plots';
import replay from './replay';
import sandboxes from './sandboxes';
import { IPtyService } from './service';
import { serverTransport } from './stream/websocket';
import tabs from './tabs';
import tokens from './tokens';
import transfer from './transfer';
import { preferences } from './view/preferences';
import watches from './watches';
import workspaces from './workspaces';

const TERMINAL_SETTINGS = '@jupyterlab/terminal-extension:plugin';
/** Where jupyter_pty/notebook/static/loader.js looks. The number is that of the widgets' contract. */
const WIDGETS_KEY = Symbol.for('jupyter-pty:widgets:1');

const service: JupyterFrontEndPlugin<IPtyService> = {
  id: 'jupyter-pty:service',
  description: 'Reaches the terminals of jupyter-pty through the Jupyter server.',
  provides: IPtyService,
  activate: () => ({ transport: serverTransport() }),
};

const widgets: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:widgets',
  description: "Offers the widgets' code to their loader, which then need not ask the kernel.",
  autoStart: true,
  activate() {
    Object.assign(globalThis, { [WIDGETS_KEY]: () => import('./widgets/render') });
  },
};

const clicks: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:clicks',
  description: 'Makes a double click on any of our controls act once.',
  autoStart: true,
  activate: guardClicks,
};

const settings: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:settings',
  description: "Gives every view the font and keys of JupyterLab's own terminal.",
  autoStart: true,
  optional: [ISettingRegistry],
  activate(app, registry: ISettingRegistry | null) {
    preferences.publish();
    if (registry && app.hasPlugin(TERMINAL_SETTINGS)) {
      void registry.load(TERMINAL_SETTINGS).then((loaded) => {
        const apply = () => preferences.update(loaded.composite);
        loaded.changed.connect(apply);
        apply();
      });
    }
  },
};

export default [
  service,
  widgets,
  clicks,
  settings,
  noticesPlugin,
  ...api,
  ...cell,
  ...tabs,
  ...manage,
  ...panel,
  ...history,
  ...activity,
  ...grid,
  ...workspaces,
  ...watches,
  ...inspector,
  ...transfer,
  ...replay,
  ...plots,
  ...sandboxes,
  ...notifiers,
  ...tokens,
];
