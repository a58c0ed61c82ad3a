/** Rows of buttons. The list is one stop for Tab, and the arrow keys move within it. */

import { element } from '../dom';

export interface Row {
  /** A row keeps its element, and so the focus, for as long as its key is the same. */
  key: string;
  render(): HTMLElement;
}

/** `open` is null for a row that leads nowhere. */
export function entry(
  content: Node[],
  open: (() => void) | null,
  ...actions: HTMLElement[]
): HTMLElement {
  const main = element('button', 'jp-pty-entry-main', ...content);
  main.type = 'button';
  if (open) {
    main.addEventListener('click', open);
  } else {
    main.setAttribute('aria-disabled', 'true');
  }
  [main, ...actions].forEach((button) => (button.tabIndex = -1));
  return element('li', 'jp-pty-entry', main, ...actions);
}

export class Rows {
  readonly node = element('ul', 'jp-pty-entries');
  private shown = new Map<string, HTMLElement>();
  private tabStop: HTMLElement | null = null;

  constructor(private readonly leaveUpwards: () => void) {
    this.node.addEventListener('keydown', (event) => this.onKey(event));
    this.node.addEventListener('focusin', ({ target }) => this.setTabStop(target as HTMLElement));
  }

  show(rows: Row[]): void {
    const focused = this.focusedIndex();
    const before = this.shown;
    this.shown = new Map(rows.map((row) => [row.key, before.get(row.key) ?? row.render()]));
    for (const [key, node] of before) {
      if (!this.shown.has(key)) {
        node.remove();
      }
    }
    let next = this.node.firstElementChild;
    for (const node of this.shown.values()) {
      if (node === next) {
        next = node.nextElementSibling;
      } else {
        this.node.insertBefore(node, next);
      }
    }
    if (!this.node.contains(this.tabStop)) {
      this.setTabStop(this.node.querySelector('button'));
    }
    if (focused >= 0 && this.focusedIndex() < 0) {
      this.focus(focused);
    }
  }

  focus(index: number): void {
    const { children } = this.node;
    children[Math.min(index, children.length - 1)]?.querySelector('button')?.focus();
  }

  private focusedIndex(): number {
    return [...this.node.children].findIndex((row) => row.contains(document.activeElement));
  }

  private setTabStop(button: HTMLElement | null): void {
    this.tabStop?.setAttribute('tabindex', '-1');
    this.tabStop = button;
    button?.setAttribute('tabindex', '0');
  }

  private onKey(event: KeyboardEvent): void {
    const index = this.focusedIndex();
    const button = event.target as HTMLElement;
    const moves: Partial<Record<string, () => void>> = {
      ArrowDown: () => this.focus(index + 1),
      ArrowUp: () => (index > 0 ? this.focus(index - 1) : this.leaveUpwards()),
      Home: () => this.focus(0),
      End: () => this.focus(Infinity),
      ArrowLeft: () => (button.previousElementSibling as HTMLElement | null)?.focus(),
      ArrowRight: () => (button.nextElementSibling as HTMLElement | null)?.focus(),
    };
    const move = moves[event.key];
    if (move) {
      event.preventDefault();
      move();
    }
  }
}
