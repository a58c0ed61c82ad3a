/**
 * The window onto an emulator.
 *
 * The emulator always has the PTY's size, since cursor movement means nothing at any other. A view
 * that is shorter crops the empty rows, and one that is too small for the text scrolls over it.
 */

import { element } from '../dom';
import type { ISize } from '../stream/protocol';
import type { Emulator } from './emulator';
import { preferences } from './preferences';

/** A number of rows; that of the output, up to the terminal's; or all that the parent offers. */
export type Height = number | 'output' | 'fill';

const SCROLLBAR_WIDTH = 14;
const SMALLEST: ISize = { cols: 20, rows: 2 };
const LARGEST: ISize = { cols: 1000, rows: 500 };

export class Viewport {
  readonly screen = element('div', 'jp-pty-screen');
  readonly node = element('div', 'jp-pty-viewport', this.screen);
  private cell = preferences.cellSize();
  private emulator: Emulator | null = null;
  /** Output only ever grows the view, so that a redraw does not shake the page. */
  private tallest = 1;

  constructor(
    private height: Height,
    onRoomChange: () => void,
    signal: AbortSignal,
  ) {
    const remeasure = () => {
      this.cell = preferences.cellSize();
      this.update();
      onRoomChange();
    };
    // Resizing within an observer's callback is reported as an error, hence the next frame.
    const observer = new ResizeObserver(() =>
      requestAnimationFrame(() => {
        if (!signal.aborted) {
          remeasure();
        }
      }),
    );
    observer.observe(this.node);
    signal.addEventListener('abort', () => observer.disconnect());
    preferences.addEventListener('change', remeasure, { signal });
    this.update();
  }

  get isLaidOut(): boolean {
    return this.node.clientWidth > 0;
  }

  follow(emulator: Emulator): void {
    this.emulator = emulator;
    emulator.xterm.onWriteParsed(() => this.update());
    emulator.xterm.onResize(() => this.update());
  }

  setHeight(height: Height): void {
    this.height = height;
    this.update();
  }

  /** The size that would fill it, or null while it is hidden. */
  wantedSize(terminalRows: number): ISize | null {
    if (!this.isLaidOut) {
      return null;
    }
    // These include scrollbars, which go away once the terminal has the size asked for.
    const { offsetWidth, offsetHeight } = this.node;
    const rows = { output: terminalRows, fill: offsetHeight / this.cell.height };
    const fit = (count: number, side: keyof ISize) =>
      Math.min(Math.max(Math.floor(count), SMALLEST[side]), LARGEST[side]);
    return {
      cols: fit((offsetWidth - SCROLLBAR_WIDTH) / this.cell.width, 'cols'),
      rows: fit(typeof this.height === 'number' ? this.height : rows[this.height], 'rows'),
    };
  }

  update(): void {
    const { height, node, cell } = this;
    node.dataset.height = typeof height === 'number' ? 'rows' : height;
    node.style.height = typeof height === 'number' ? `${Math.ceil(height * cell.height)}px` : '';
    const cols = this.emulator?.xterm.cols ?? 0;
    this.screen.style.width = `${Math.floor(cols * cell.width + SCROLLBAR_WIDTH)}px`;
    this.screen.style.height = `${this.shownRows() * cell.height}px`;
    if (height !== 'output') {
      this.revealCursor();
    }
  }

  private shownRows(): number {
    if (!this.emulator) {
      return 1;
    }
    const { xterm } = this.emulator;
    if (this.emulator.isFullScreen) {
      return xterm.rows;
    }
    if (this.height !== 'output') {
      const room = Math.round(this.node.clientHeight / this.cell.height);
      const needed = Math.max(this.emulator.usedRows(), xterm.buffer.active.cursorY + 1);
      return Math.min(Math.max(room, needed), xterm.rows);
    }
    // Saved output has no empty last row, so the cursor's counts only while someone may type.
    const cursorRows = this.node.matches(':focus-within') ? xterm.buffer.active.cursorY + 1 : 0;
    this.tallest = Math.max(this.tallest, this.emulator.usedRows(), cursorRows);
    return Math.min(this.tallest, xterm.rows);
  }

  private revealCursor(): void {
    if (this.emulator && !this.emulator.isFullScreen) {
      const top = this.emulator.xterm.buffer.active.cursorY * this.cell.height;
      const lowest = top + this.cell.height - this.node.clientHeight;
      this.node.scrollTop = Math.min(Math.max(this.node.scrollTop, lowest), top);
    }
  }
}
