/** The terminals that are open as tabs: one tab for each, at most. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { MainAreaWidget, WidgetTracker } from '@jupyterlab/apputils';
import { URLExt } from '@jupyterlab/coreutils';
import { Token } from '@lumino/coreutils';

import type { IPtyModel } from '../api/model';
import { viewInFront } from '../front';
import type { IPtyService } from '../service';
import { TerminalPane } from './pane';

/** The query by which a link, such as that of `web_url`, names a terminal. */
export const LINK_QUERY = 'pty';

export type TerminalTab = MainAreaWidget<TerminalPane>;

export class TerminalTabs {
  readonly tracker = new WidgetTracker<TerminalTab>({ namespace: 'jupyter-pty-tabs' });

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly service: IPtyService,
    private readonly hasTabs: boolean,
  ) {}

  /** The terminal that is in front, in a tab or in the grid. */
  get current(): TerminalPane | null {
    const view = viewInFront(this.app);
    return view instanceof TerminalPane ? view : null;
  }

  /** Notebook shows one document to a page, so there it opens JupyterLab and gives null. */
  open(terminalId: string, { activate = true } = {}): TerminalTab | null {
    const { shell, serviceManager } = this.app;
    if (!this.hasTabs) {
      const query = URLExt.objectToQueryString({ [LINK_QUERY]: terminalId });
      window.open(URLExt.join(serviceManager.serverSettings.baseUrl, 'lab') + query);
      return null;
    }
    let tab = this.tracker.find(({ content }) => content.terminalId === terminalId);
    if (!tab) {
      tab = this.createTab(terminalId);
      shell.add(tab, 'main', { type: 'Persistent Terminal', activate });
    }
    if (activate) {
      shell.activateById(tab.id);
    }
    return tab;
  }

  private createTab(terminalId: string): TerminalTab {
    const content = new TerminalPane(this.app, this.model, this.service, terminalId);
    const tab = new MainAreaWidget({ content });
    tab.id = `jp-pty-tab-${terminalId}`;
    tab.toolbar.hide();
    content.gone.connect(() => tab.dispose());
    void this.tracker.add(tab);
    return tab;
  }
}

export const ITerminalTabs = new Token<TerminalTabs>(
  'jupyter-pty:ITerminalTabs',
  'The tabs that show terminals of jupyter-pty.',
);
