/** The screen of a replay: shows what a number of frames leave behind. */

import { element } from '../dom';
import type { Emulator } from '../view/emulator';
import type { IPart } from './parts';

/** xterm throws away what is written to it faster than it parses. */
const BATCH_CHARS = 2 ** 18;

export class Stage {
  readonly node = element('div', 'jp-pty-replay-stage');
  private readonly sizes = new ResizeObserver(() => this.openIfLaidOut());
  private wanted: { part: IPart; count: number } | null = null;
  private drawn: { part: IPart; count: number } | null = null;
  private drawing: Promise<void> | null = null;

  constructor(private readonly emulator: Emulator) {
    emulator.xterm.options.disableStdin = true;
    emulator.xterm.attachCustomKeyEventHandler(() => false);
    this.sizes.observe(this.node);
  }

  /** Of several asked for while one is being drawn, only the last is. */
  show(part: IPart, count: number): Promise<void> {
    this.wanted = { part, count };
    return (this.drawing ??= this.catchUp().finally(() => (this.drawing = null)));
  }

  dispose(): void {
    this.wanted = null;
    this.sizes.disconnect();
    this.emulator.dispose();
  }

  private openIfLaidOut(): void {
    if (this.node.offsetWidth) {
      this.sizes.disconnect();
      this.emulator.open(this.node.appendChild(element('div')));
    }
  }

  private async catchUp(): Promise<void> {
    while (this.wanted) {
      const { part, count } = this.wanted;
      if (this.drawn?.part !== part || this.drawn.count > count) {
        this.emulator.reset(part);
        this.drawn = { part, count: 0 };
      } else if (this.drawn.count === count) {
        return;
      }
      let text = '';
      while (this.drawn.count < count && text.length < BATCH_CHARS) {
        const frame = part.frames[this.drawn.count++];
        text += frame?.text ?? '';
        const [cols, rows] = frame?.size ?? [];
        if (cols && rows) {
          this.emulator.xterm.write(text);
          this.emulator.resize({ cols, rows });
          text = '';
        }
      }
      this.emulator.xterm.write(text);
      await this.emulator.drained();
    }
  }
}
