/** The menu of a terminal in the list. */

import { MenuSvg } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import { ACCESS_LEVELS } from '../tabs/access';

const GROUPS = [
  [CommandIDs.open, CommandIDs.openInGrid, CommandIDs.openTranscript, CommandIDs.replay],
  [CommandIDs.search, CommandIDs.history, CommandIDs.plot],
  [CommandIDs.rename, CommandIDs.editProfile],
  [CommandIDs.addCheckpoint, CommandIDs.addWatch, CommandIDs.inspect],
  [CommandIDs.export, CommandIDs.acceptImport],
  [CommandIDs.interrupt, CommandIDs.restart, CommandIDs.kill, CommandIDs.delete],
];

export class TerminalMenu {
  private readonly menu: MenuSvg;

  constructor(commands: CommandRegistry, onClose: () => void) {
    this.menu = new MenuSvg({ commands });
    this.menu.addClass('jp-ThemedContainer');
    this.menu.aboutToClose.connect(onClose);
  }

  /** Lumino leaves out the items of commands that are not registered. */
  open(terminal: string, x: number, y: number): void {
    const { menu } = this;
    menu.clearItems();
    for (const group of GROUPS) {
      group.forEach((command) => menu.addItem({ command, args: { terminal } }));
      menu.addItem({ type: 'separator' });
    }
    for (const access of Object.keys(ACCESS_LEVELS)) {
      menu.addItem({ command: CommandIDs.setAgentAccess, args: { terminal, access } });
    }
    menu.addItem({ command: CommandIDs.handOver, args: { terminal } });
    menu.open(x, y);
  }
}
