/** What a block's buttons and menu do. */

import { MenuSvg } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import type { Terminal as Xterm } from '@xterm/xterm';

import { CommandIDs } from '../api/commands';
import type { FileLinks } from '../links/links';
import type { IBlockActions } from './block';
import type { IBlock } from './marks';

export class BlockActions implements IBlockActions {
  constructor(
    private readonly commands: CommandRegistry,
    private readonly terminal: string,
    private readonly xterm: Xterm,
    private readonly links: FileLinks,
  ) {}

  copyOutput(block: IBlock): void {
    void this.commands.execute(CommandIDs.copyOutput, this.argsOf(block));
  }

  runAgain(block: IBlock): void {
    void this.commands.execute(CommandIDs.runAgain, this.argsOf(block));
    this.xterm.scrollToBottom();
    this.xterm.focus();
  }

  canRunAgain(block: IBlock): boolean {
    return this.commands.isEnabled(CommandIDs.runAgain, this.argsOf(block));
  }

  /** It lists the files that the output names, which is the keyboard's way to them. */
  openMenu(block: IBlock, button: HTMLElement): void {
    const { right, bottom } = button.getBoundingClientRect();
    const place = { terminal: this.terminal, command: block.command.id };
    void this.links.filesIn(block.top, block.end).then((files) => {
      const menu = new MenuSvg({ commands: this.commands });
      menu.addClass('jp-ThemedContainer');
      menu.node.ariaLabel = 'Actions of the command';
      menu.addItem({ command: CommandIDs.copyCommand, args: this.argsOf(block) });
      menu.addItem({ command: CommandIDs.insertCell, args: this.argsOf(block) });
      menu.addItem({ command: CommandIDs.openTranscript, args: place });
      menu.addItem({ command: CommandIDs.replay, args: place });
      files.forEach((file) => menu.addItem({ command: CommandIDs.openFile, args: { ...file } }));
      menu.aboutToClose.connect(() => {
        this.xterm.focus();
        // The chosen command runs just after the menu has closed.
        setTimeout(() => menu.dispose());
      });
      menu.open(right, bottom, { horizontalAlignment: 'right' });
    });
  }

  /** The terminal may have been renamed since the command ran. */
  private argsOf({ command }: IBlock) {
    return { command: { ...command, terminal: this.terminal } };
  }
}
