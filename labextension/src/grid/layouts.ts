/** The commands that save, load and remove named layouts. */

import { Dialog, InputDialog, showDialog } from '@jupyterlab/apputils';
import type { ICommandPalette } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';

import { PALETTE_CATEGORY } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { choose } from '../lists/choose';
import { commandAdder } from './commands';
import { GridCommandIDs } from './ids';
import type { GridTab } from './tab';

export function addLayoutCommands(
  commands: CommandRegistry,
  model: IPtyModel,
  tab: GridTab,
  palette: ICommandPalette | null,
): void {
  const add = commandAdder(commands);
  const names = () => model.layouts.map(({ name }) => name);
  const nameOf = async (given: unknown, title: string) =>
    typeof given === 'string' ? given : choose(title, 'layout', names());

  add(GridCommandIDs.saveLayout, {
    label: 'Save Grid Layout…',
    isEnabled: () => model.panes.panes.length > 0,
    execute: async () => {
      const options = { title: 'Save Layout', label: 'Name', okLabel: 'Save' };
      const name = (await InputDialog.getText(options)).value?.trim();
      if (name && (!names().includes(name) || (await mayReplace(name)))) {
        await model.call('save_layout', { name });
      }
    },
  });
  add(GridCommandIDs.loadLayout, {
    label: ({ name }) => (typeof name === 'string' ? name : 'Load Grid Layout…'),
    isEnabled: () => model.layouts.length > 0,
    execute: async (args) => {
      const name = await nameOf(args.name, 'Load Layout');
      if (name) {
        const grid = await model.call('load_layout', { name });
        tab.open().present(grid);
      }
    },
  });
  add(GridCommandIDs.removeLayout, {
    label: 'Remove Grid Layout…',
    isEnabled: () => model.layouts.length > 0,
    execute: async (args) => {
      const name = await nameOf(args.name, 'Remove Layout');
      if (name) {
        await model.call('remove_layout', { name });
      }
    },
  });
  const { saveLayout, loadLayout, removeLayout } = GridCommandIDs;
  for (const command of [saveLayout, loadLayout, removeLayout]) {
    palette?.addItem({ command, category: PALETTE_CATEGORY });
  }
}

async function mayReplace(name: string): Promise<boolean> {
  const { button } = await showDialog({
    title: 'Replace Layout',
    body: `There is already a layout named "${name}".`,
    buttons: [Dialog.cancelButton(), Dialog.warnButton({ label: 'Replace' })],
  });
  return button.accept;
}
