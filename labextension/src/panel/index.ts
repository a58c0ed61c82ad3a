import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { Token } from '@lumino/coreutils';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { checkpointIcon } from '../icons';
import { ITerminalActions } from '../manage';
import type { TerminalActions } from '../manage/actions';
import { IOptions } from '../options';
import type { Options } from '../options';
import { ITerminalTabs } from '../tabs/tabs';
import type { TerminalTabs } from '../tabs/tabs';
import { CheckpointList } from './checkpoints';
import { TerminalPanel } from './panel';

/** Just under Lab's Running tab. */
const RANK = 250;

/** Null when the server does not have the extension. */
export const ITerminalPanel = new Token<TerminalPanel | null>(
  'jupyter-pty:ITerminalPanel',
  'The side panel, to which plugins add their pages.',
);

const panelPlugin: JupyterFrontEndPlugin<TerminalPanel | null> = {
  id: 'jupyter-pty:panel',
  description: 'Lists the jobs, terminals and checkpoints in the side bar.',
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
    const [panel, command] = [
      new TerminalPanel(model, app.commands, options),
      CommandIDs.showPanel,
    ];
    const { terminals } = panel.home;
    app.shell.add(panel, 'left', { rank: RANK, type: 'Persistent Terminals' });
    restorer?.add(panel, panel.id);
    tabs.tracker.currentChanged.connect((_, tab) => {
      // A tab that a deleted terminal uncovers must not move the keyboard's place in the list.
      if (tab?.node.contains(document.activeElement)) {
        terminals.select(tab.content.terminalId);
      }
    });
    const pageOf = ({ page }: Arguments) => panel.pages.get(page as string)?.parts;
    app.commands.addCommand(command, {
      label(args) {
        const label = pageOf(args)?.label;
        return label ? (args.isPalette ? `Show ${label}` : label) : 'Show Persistent Terminals';
      },
      icon: (args) => (args.isPalette ? undefined : pageOf(args)?.icon),
      execute(args) {
        panel.turnTo(pageOf(args)?.name);
        app.shell.activateById(panel.id);
      },
    });
    palette?.addItem({ command, category: PALETTE_CATEGORY });
    panel.pageAdded.connect((_, page) => {
      palette?.addItem({ command, category: PALETTE_CATEGORY, args: { page, isPalette: true } });
    });
    panel.addPage({
      name: 'checkpoints',
      label: 'Checkpoints',
      icon: checkpointIcon,
      list: new CheckpointList(model, app.commands, actions),
      action: ['Add Checkpoint…', () => actions.addCheckpoint(terminals.selected)],
    });
    return panel;
  },
};

export default [panelPlugin];
