/** The margin that shows how each command ended, and the jumps from one command to another. */

import type { Terminal as Xterm } from '@xterm/xterm';

import type { Command } from '../api/generated';
import { element } from '../dom';
import { describeEnd, describeSender } from '../wording';
import type { IMark } from './marks';
import { cursorRow } from './rows';

export class Gutter {
  readonly node = element('div', 'jp-pty-gutter');
  private readonly announcer = element('div', 'jp-pty-unseen');
  private readonly rows = element('div');
  /** The one last jumped to, until the person types. */
  private current: IMark | null = null;
  private drawn = '';
  private frame = 0;
  /** A banner above the terminal moves its rows down. */
  private readonly observer = new ResizeObserver(() => {
    this.node.style.top = `${this.viewport.offsetTop}px`;
  });

  constructor(
    private readonly xterm: Xterm,
    private readonly viewport: HTMLElement,
    private readonly marks: () => IMark[],
  ) {
    this.announcer.setAttribute('aria-live', 'polite');
    this.node.append(this.rows, this.announcer);
    xterm.onRender(() => this.draw());
    xterm.onKey(() => {
      this.current = null;
      this.update();
    });
    viewport.addEventListener('scroll', () => this.update());
    this.observer.observe(viewport);
  }

  /** A full-screen program has no commands on show, and may want the keys. */
  get canJump(): boolean {
    return this.xterm.buffer.active.type === 'normal';
  }

  update(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  /** Past the last command, it goes back to the prompt. */
  jump(direction: 'previous' | 'next'): void {
    const { xterm } = this;
    const buffer = xterm.buffer.active;
    if (!this.canJump) {
      return;
    }
    const isScrolled = buffer.viewportY < buffer.baseY;
    const place = isScrolled ? buffer.viewportY : cursorRow(buffer);
    const from = this.current && this.isShown(this.current) ? this.current.marker.line : place;
    const marks = this.marks();
    this.current =
      direction === 'previous'
        ? (marks.findLast(({ marker }) => marker.line < from) ?? marks[0] ?? null)
        : (marks.find(({ marker }) => marker.line > from) ?? null);
    if (this.current) {
      xterm.scrollToLine(this.current.marker.line);
    } else {
      xterm.scrollToBottom();
    }
    this.announcer.textContent = this.current ? describe(this.current.command) : '';
    this.update();
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    this.observer.disconnect();
  }

  private isShown({ marker }: IMark): boolean {
    const { type, viewportY } = this.xterm.buffer.active;
    const row = marker.line - viewportY;
    return type === 'normal' && !marker.isDisposed && row >= 0 && row < this.xterm.rows;
  }

  /** Rebuilt only when something has moved, or a tooltip would close at each blink of the cursor. */
  private draw(): void {
    const { viewportY } = this.xterm.buffer.active;
    const shown = this.marks()
      .filter((mark) => this.isShown(mark))
      .map((mark) => [mark.marker.line - viewportY, mark.command, mark === this.current] as const);
    const key = shown.map(([row, { id, duration }, isCurrent]) => [row, id, duration, isCurrent]);
    if (key.join() !== this.drawn) {
      this.drawn = key.join();
      this.rows.replaceChildren(...shown.map((mark) => markNode(...mark)));
    }
    if (shown.length) {
      this.rows.style.translate = `0 ${-this.viewport.scrollTop}px`;
    }
  }
}

function markNode(row: number, command: Command, isCurrent: boolean): HTMLElement {
  const { duration, exit_code } = command;
  const badge = element('span', '', exit_code ? String(exit_code) : '');
  badge.title = describe(command);
  badge.setAttribute('role', 'img');
  const node = element('div', 'jp-pty-mark', badge);
  const ending = exit_code === null ? 'idle' : exit_code ? 'failure' : 'success';
  node.dataset.tone = duration === null ? 'running' : ending;
  node.classList.toggle('jp-mod-current', isCurrent);
  node.style.setProperty('--row', String(row));
  return node;
}

function describe(command: Command): string {
  const state = command.duration === null ? 'Running' : describeEnd(command);
  return `${command.command}\n${state} · ${describeSender(command)}`;
}
