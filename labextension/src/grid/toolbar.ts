/** The grid's two menus. Each is made as it opens, so it lists what there is then. */

import { addIcon, MenuSvg, saveIcon, ToolbarButton } from '@jupyterlab/ui-components';
import type { LabIcon, Toolbar } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import type { Menu } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { GridCommandIDs } from './ids';

export function fillToolbar(toolbar: Toolbar, commands: CommandRegistry, model: IPtyModel): void {
  const addMenu = (label: string, icon: LabIcon, items: () => Menu.IItemOptions[]) => {
    const onClick = () => {
      const menu = new MenuSvg({ commands });
      const { left, bottom } = button.node.getBoundingClientRect();
      menu.addClass('jp-ThemedContainer');
      items().forEach((item) => menu.addItem(item));
      // The chosen command runs just after the menu has closed.
      menu.aboutToClose.connect(() => setTimeout(() => menu.dispose()));
      menu.open(left, bottom);
    };
    const button = new ToolbarButton({ label, tooltip: label, icon, onClick });
    toolbar.addItem(label, button);
  };
  addMenu('Add Pane', addIcon, () => [
    { command: GridCommandIDs.newTerminal },
    { command: CommandIDs.openInGrid, args: { inGrid: true } },
    { type: 'separator' },
    ...['files', 'editor', 'viewer'].map((kind) => ({
      command: GridCommandIDs.addPath,
      args: { kind },
    })),
  ]);
  addMenu('Layouts', saveIcon, () => [
    ...model.layouts.map(({ name }) => ({ command: GridCommandIDs.loadLayout, args: { name } })),
    { type: 'separator' },
    { command: GridCommandIDs.saveLayout },
    { command: GridCommandIDs.removeLayout },
  ]);
}
