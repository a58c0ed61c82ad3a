/** The plugin that plots metrics, in a tab and in a cell. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Widget } from '@lumino/widgets';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { plotIcon } from '../icons';
import { outputOpener, reveal } from '../lists/place';
import { PLOT_TYPE, PlotOutput } from './output';
import { PlotView } from './view';

/** Ahead of the picture beside it. */
const RENDERER_RANK = -20;

class PlotTab extends Widget {
  constructor(view: PlotView, label: string) {
    super();
    this.addClass('jp-pty-plot-tab');
    Object.assign(this.title, { label, icon: plotIcon, closable: true });
    this.node.tabIndex = -1;
    this.node.append(view.node);
    this.disposed.connect(() => view.dispose());
  }

  protected override onActivateRequest(): void {
    this.node.focus();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }
}

const plots: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:plots',
  description: 'Draws the numbers that commands print.',
  autoStart: true,
  requires: [IPtyModel, IRenderMimeRegistry],
  optional: [ICommandPalette],
  activate(app, model: IPtyModel, outputs: IRenderMimeRegistry, palette: ICommandPalette | null) {
    const openLine = outputOpener(app);
    const createRenderer = () => new PlotOutput(model, openLine);
    // Untrusted, it shows the picture in an img, where nothing can run.
    outputs.addFactory({ safe: true, mimeTypes: [PLOT_TYPE], createRenderer }, RENDERER_RANK);
    if (!model.enabled) {
      return;
    }
    const tabs = new Map<string, PlotTab>();
    const properties = { terminal: { type: 'string' }, commands: { type: 'array' } };
    app.commands.addCommand(CommandIDs.plot, {
      label: 'Plot Metrics',
      icon: plotIcon,
      describedBy: { args: { type: 'object', properties } },
      execute(args) {
        const { terminal, commands } = args as {
          terminal?: string;
          commands?: { command_id: number }[];
        };
        const command_ids = commands?.length ? commands.map((each) => each.command_id) : undefined;
        const id = `jp-pty-plot-${command_ids?.join('-') ?? terminal ?? 'all'}`;
        let tab = tabs.get(id);
        if (!tab) {
          const view = new PlotView(model, { request: { terminal, command_ids }, openLine });
          const name = terminal && model.find(terminal)?.name;
          tab = new PlotTab(view, name ? `Plot: ${name}` : 'Plot');
          tabs.set((tab.id = id), tab);
          tab.disposed.connect(() => tabs.delete(id));
        }
        reveal(app, tab);
      },
    });
    palette?.addItem({ command: CommandIDs.plot, category: PALETTE_CATEGORY });
  },
};

export default [plots];
