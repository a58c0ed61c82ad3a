/** The note on a view whose terminal is cut off, pending or not durable, or was ended from outside. */

import { element } from '../dom';
import type { ITerminalStatus } from '../stream/protocol';
import { describeReach } from '../wording';

export class Banner {
  readonly node = element('div', 'jp-pty-banner');
  private readonly condition = element('span', '');
  private readonly refusal = element('strong', '');
  private isOutOfReach = false;

  constructor() {
    this.node.role = 'status';
    this.node.hidden = true;
    this.node.append(this.refusal, this.condition);
  }

  show(status: ITerminalStatus | null): void {
    const text = status?.condition ?? '';
    this.isOutOfReach = status !== null && describeReach(status) !== null;
    this.node.hidden = !text;
    this.node.toggleAttribute('data-out-of-reach', this.isOutOfReach);
    // A screen reader repeats a status whenever it is written.
    if (this.condition.textContent !== text) {
      this.condition.textContent = text;
    }
    if (!this.isOutOfReach) {
      this.refusal.textContent = '';
    }
  }

  refuseKeys(): void {
    if (this.isOutOfReach) {
      this.refusal.textContent ||= 'Your keys were not sent. ';
      this.refusal.animate({ opacity: [0.3, 1] }, 300);
    }
  }
}
