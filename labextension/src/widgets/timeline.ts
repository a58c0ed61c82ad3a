/** A terminal's checkpoints as a list in time order, of which one is selected. */

import type { Checkpoint } from '../api/generated';
import { element } from '../dom';

export type ICheckpoint = Pick<Checkpoint, 'id' | 'label' | 'note' | 'created' | 'line'>;

export class Timeline {
  readonly node = element('div', 'jp-pty-timeline');
  private ids: string[] = [];
  private selectedIndex = -1;

  constructor(private readonly onSelect: (id: string) => void) {
    this.node.setAttribute('role', 'listbox');
    this.node.setAttribute('aria-label', 'Checkpoints');
    this.node.addEventListener('keydown', (event) => this.onKey(event));
  }

  show(checkpoints: ICheckpoint[]): void {
    this.ids = checkpoints.map(({ id }) => id);
    this.node.replaceChildren(...checkpoints.map((checkpoint) => this.item(checkpoint)));
  }

  select(id: string | null): void {
    const hasFocus = this.node.matches(':focus-within');
    this.selectedIndex = this.ids.findIndex((other) => other === id);
    this.node.querySelectorAll<HTMLElement>('[role=option]').forEach((item, index) => {
      const isSelected = index === this.selectedIndex;
      item.setAttribute('aria-selected', String(isSelected));
      item.tabIndex = index === Math.max(this.selectedIndex, 0) ? 0 : -1;
      if (isSelected && hasFocus) {
        item.focus();
      }
    });
  }

  private item({ id, label, note, created, line }: ICheckpoint): HTMLElement {
    const item = element(
      'div',
      'jp-pty-moment',
      element('div', 'jp-pty-moment-label', label),
      element('div', 'jp-pty-moment-time', `${formatTime(created)} · line ${line}`),
    );
    item.setAttribute('role', 'option');
    item.title = note;
    item.addEventListener('click', () => this.onSelect(id));
    return item;
  }

  private onKey(event: KeyboardEvent): void {
    const targets: Partial<Record<string, number>> = {
      ArrowUp: this.selectedIndex - 1,
      ArrowDown: this.selectedIndex + 1,
      Home: 0,
      End: this.ids.length - 1,
    };
    const target = targets[event.key];
    if (target !== undefined) {
      event.preventDefault();
      const id = this.ids[target];
      if (id !== undefined) {
        this.onSelect(id);
      }
    }
  }
}

function formatTime(seconds: number): string {
  const date = new Date(1000 * seconds);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
}
