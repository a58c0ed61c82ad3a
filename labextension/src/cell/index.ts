/** The plugins for a notebook's cells. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';

import { CommandIDs } from '../api/commands';
import { IPtyModel } from '../api/model';
import { readRoute } from '../api/rest';
import { IPtyService } from '../service';
import { showJobs } from './jobs';
import type { INotebookJob } from './jobs';
import { watchTyping } from './keyboard';
import { MIME_TYPE } from './payload';
import { TerminalOutput } from './renderer';

/** Ahead of ipywidgets, which has -10. */
const RENDERER_RANK = -20;

const outputs: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:outputs',
  description: 'Shows live terminals in cell outputs.',
  autoStart: true,
  requires: [IPtyService, IRenderMimeRegistry],
  activate(app, { transport }: IPtyService, rendermime: IRenderMimeRegistry) {
    const { serverSettings } = app.serviceManager;
    const createRenderer = () => new TerminalOutput(transport, serverSettings, rendermime);
    // Being unsafe, it is passed over in an untrusted notebook, which shows the saved text.
    rendermime.addFactory({ safe: false, mimeTypes: [MIME_TYPE], createRenderer }, RENDERER_RANK);
    watchTyping();
  },
};

const jobs: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:notebook-jobs',
  description: 'Shows the running jobs of a notebook that is opened.',
  autoStart: true,
  requires: [IPtyModel, INotebookTracker],
  activate(app, model: IPtyModel, notebooks: INotebookTracker) {
    const open = (terminal: string) => void app.commands.execute(CommandIDs.open, { terminal });

    async function onOpened(panel: NotebookPanel): Promise<void> {
      await Promise.all([panel.context.ready, model.ready]);
      if (![...model.terminals.values()].some(({ busy }) => busy)) {
        return;
      }
      const route = `/notebook-jobs?path=${encodeURIComponent(panel.context.localPath)}`;
      const { serverSettings } = app.serviceManager;
      const { jobs } = await readRoute<{ jobs: INotebookJob[] }>(serverSettings, route);
      if (!panel.isDisposed) {
        showJobs(panel, jobs, model, open);
      }
    }

    notebooks.widgetAdded.connect((_, panel) => void onOpened(panel).catch(console.warn));
  },
};

export default [outputs, jobs];
