/** Commands as blocks, drawn over a terminal, and the jumps from one to another. */

import type { Terminal as Xterm } from '@xterm/xterm';

import { element } from '../dom';
import { BlockNode, describeCommand } from './block';
import type { IBlockActions } from './block';
import type { CommandMarks, IBlock } from './marks';
import { cursorRow } from './rows';

export class Blocks {
  readonly node = element('div', 'jp-pty-blocks');
  private readonly announcer = element('div', 'jp-pty-unseen');
  /** By command. They last while in sight, so that a button keeps its focus and its tooltip. */
  private readonly nodes = new Map<number, BlockNode>();
  /** The command last jumped to, until the person types. */
  private selected: number | null = null;
  /** In pixels from the top. */
  private pointer: number | null = null;
  private frame = 0;
  /** A banner above the terminal moves its rows down. */
  private readonly observer = new ResizeObserver(() => {
    this.node.style.top = `${this.viewport.offsetTop}px`;
    this.node.style.height = `${this.viewport.clientHeight}px`;
  });

  constructor(
    private readonly xterm: Xterm,
    private readonly viewport: HTMLElement,
    private readonly marks: CommandMarks,
    private readonly actions: IBlockActions,
  ) {
    this.announcer.setAttribute('aria-live', 'polite');
    this.node.append(this.announcer);
    viewport.after(this.node);
    xterm.onRender(() => this.draw());
    xterm.onKey(() => {
      this.selected = null;
      this.update();
    });
    viewport.addEventListener('scroll', () => this.update());
    for (const area of [viewport, this.node]) {
      area.addEventListener('mousemove', ({ clientY }) => this.pointAt(clientY));
      area.addEventListener('mouseleave', () => this.pointAt(null));
    }
    this.observer.observe(viewport);
  }

  /** A full-screen program has no commands on show, and may want the keys. */
  get canJump(): boolean {
    return this.xterm.buffer.active.type === 'normal';
  }

  /** The one jumped to, or else the latest. */
  get current(): IBlock | undefined {
    const blocks = this.marks.blocks();
    return blocks.find(({ command }) => command.id === this.selected) ?? blocks.at(-1);
  }

  update(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  /** Past the last command, it goes back to the prompt. */
  jump(direction: 'previous' | 'next'): void {
    const buffer = this.xterm.buffer.active;
    if (!this.canJump) {
      return;
    }
    const blocks = this.marks.blocks();
    const selected = blocks.find(({ command }) => command.id === this.selected);
    const place = buffer.viewportY < buffer.baseY ? buffer.viewportY : cursorRow(buffer);
    const from = selected && this.isInSight(selected) ? selected.top : place;
    this.select(
      direction === 'previous'
        ? (blocks.findLast(({ top }) => top < from) ?? blocks[0])
        : blocks.find(({ top }) => top > from),
    );
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
  }

  private select(block: IBlock | undefined): void {
    this.selected = block?.command.id ?? null;
    if (block) {
      this.xterm.scrollToLine(block.top < 0 ? 1 : block.top);
    } else {
      this.xterm.scrollToBottom();
    }
    this.announcer.textContent = block ? describeCommand(block.command) : '';
    this.update();
  }

  private pointAt(clientY: number | null): void {
    this.pointer = clientY === null ? null : clientY - this.node.getBoundingClientRect().top;
    this.update();
  }

  private isInSight({ top, end }: IBlock): boolean {
    const { viewportY } = this.xterm.buffer.active;
    // At the very top nothing has scrolled away, and a header would hide a line for good.
    const isCleared = top < 0 && viewportY === 0;
    return this.canJump && !isCleared && end > viewportY && top < viewportY + this.xterm.rows;
  }

  private draw(): void {
    const { xterm, nodes } = this;
    const shown = this.marks.blocks().filter((block) => this.isInSight(block));
    for (const [id, { node }] of nodes) {
      if (!shown.some(({ command }) => command.id === id)) {
        if (node.matches(':focus-within')) {
          xterm.focus();
        }
        node.remove();
        nodes.delete(id);
      }
    }
    const rowHeight = shown.length && (xterm.element?.clientHeight ?? 0) / xterm.rows;
    if (!rowHeight) {
      return;
    }
    const first = xterm.buffer.active.viewportY + this.viewport.scrollTop / rowHeight;
    const pointed = this.pointer === null ? NaN : first + this.pointer / rowHeight;
    for (const block of shown) {
      const { command, top, end } = block;
      const row = Math.max(top, first);
      const used = xterm.buffer.active.getLine(top)?.translateToString().trimEnd().length ?? 0;
      this.nodeOf(command.id).show(block, {
        row: row - first,
        rows: Math.min(end - row, xterm.rows),
        freeColumns: xterm.cols - used,
        isSticky: top < first,
        isSelected: command.id === this.selected,
        isPointedAt: top <= pointed && pointed < end,
      });
    }
  }

  private nodeOf(id: number): BlockNode {
    let found = this.nodes.get(id);
    if (!found) {
      found = new BlockNode(this.actions, (block) => this.select(block));
      const next = Math.min(...[...this.nodes.keys()].filter((other) => other > id));
      this.node.insertBefore(found.node, this.nodes.get(next)?.node ?? null);
      this.nodes.set(id, found);
    }
    return found;
  }
}
