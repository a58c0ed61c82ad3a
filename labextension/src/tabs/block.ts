/** One command's block: its mark, how it ended, its buttons, and its header once that has scrolled away. */

import type { Command } from '../api/generated';
import { element, icon, toolButton } from '../dom';
import { describeDuration, describeEnd, describeSender } from '../wording';
import type { IBlock } from './marks';

export interface IBlockActions {
  copyOutput(block: IBlock): void;
  runAgain(block: IBlock): void;
  canRunAgain(block: IBlock): boolean;
  openMenu(block: IBlock, button: HTMLElement): void;
}

interface IPlacement {
  /** From the top of what can be seen. */
  row: number;
  rows: number;
  /** To the right of the command. */
  freeColumns: number;
  isSticky: boolean;
  isSelected: boolean;
  isPointedAt: boolean;
}

export class BlockNode {
  readonly node = element('div', 'jp-pty-block');
  private readonly mark = element('span', 'jp-pty-mark');
  private readonly header = element('span', 'jp-pty-block-header');
  private readonly facts = element('span', 'jp-pty-block-facts');
  private readonly rerun: HTMLButtonElement;
  private block: IBlock | null = null;

  constructor(
    private readonly actions: IBlockActions,
    select: (block: IBlock) => void,
  ) {
    const on = (act: (block: IBlock) => void) => () => {
      if (this.block) {
        act(this.block);
      }
    };
    const copy = toolButton(
      'Copy output',
      icon('copy'),
      on((it) => actions.copyOutput(it)),
    );
    this.rerun = toolButton(
      'Run again',
      icon('refresh'),
      on((it) => actions.runAgain(it)),
    );
    const more = toolButton(
      'More actions',
      icon('more'),
      on((it) => actions.openMenu(it, more)),
    );
    more.ariaHasPopup = 'menu';
    const tools = element('span', 'jp-pty-block-tools', copy, this.rerun, more);
    // A click leaves the keyboard where it is.
    tools.addEventListener('mousedown', (event) => event.preventDefault());
    this.mark.addEventListener('click', on(select));
    this.header.addEventListener('click', on(select));
    this.mark.role = 'img';
    this.node.role = 'group';
    this.node.append(element('div', '', this.mark, this.header, this.facts, tools));
  }

  show(block: IBlock, placement: IPlacement): void {
    if (block.command !== this.block?.command) {
      this.describe(block.command);
    }
    this.block = block;
    const { classList, style } = this.node;
    style.setProperty('--row', String(placement.row));
    style.setProperty('--rows', String(placement.rows));
    classList.toggle('jp-mod-sticky', placement.isSticky);
    classList.toggle('jp-mod-current', placement.isSelected);
    classList.toggle('jp-mod-pointed', placement.isPointedAt);
    classList.toggle('jp-mod-crowded', placement.freeColumns <= this.facts.textContent.length);
    this.rerun.disabled = !this.actions.canRunAgain(block);
  }

  private describe(command: Command): void {
    const { duration, exit_code, source } = command;
    const ending = exit_code === null ? 'idle' : exit_code ? 'failure' : 'success';
    this.node.dataset.tone = duration === null ? 'running' : ending;
    this.node.ariaLabel = this.header.textContent = command.command;
    this.mark.textContent = exit_code ? String(exit_code) : '';
    this.mark.title = this.header.title = describeCommand(command);
    this.facts.textContent = [
      source === 'person' ? null : describeSender(command),
      exit_code ? `exit ${exit_code}` : null,
      duration === null ? 'running' : describeDuration(duration),
    ]
      .filter(Boolean)
      .join(' · ');
  }
}

export function describeCommand(command: Command): string {
  const state = command.duration === null ? 'Running' : describeEnd(command);
  return `${command.command}\n${state} · ${describeSender(command)}`;
}
