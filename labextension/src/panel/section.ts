/** The body of one of the panel's sections. It fetches its rows only while it can be seen. */

import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import { messageOf } from '../failures';
import { emptyState } from './parts';

export abstract class Section extends Widget {
  private isStale = true;
  private loading = new AbortController();

  /** `subject` is the name under which the model announces changes to it. */
  constructor(
    protected readonly model: IPtyModel,
    subject: string,
  ) {
    super();
    this.addClass('jp-pty-section');
    this.node.tabIndex = -1;
    model.listChanged.connect((_, changed) => changed === subject && this.reload(), this);
    model.connectionChanged.connect((_, connected) => connected && this.reload(), this);
  }

  /** With nothing to list, an `emptyState`. */
  protected abstract rows(signal: AbortSignal): Promise<HTMLElement[]>;

  protected reload(): void {
    this.loading.abort();
    this.isStale = true;
    this.update();
  }

  protected override onUpdateRequest(): void {
    if (this.isStale && this.node.offsetParent) {
      this.isStale = false;
      void this.load();
    }
  }

  protected override onResize(): void {
    this.update();
  }

  protected override onAfterShow(): void {
    this.update();
  }

  private async load(): Promise<void> {
    const { signal } = (this.loading = new AbortController());
    const rows = await this.rows(signal).catch((error: unknown) => [emptyState(messageOf(error))]);
    if (!signal.aborted) {
      this.present(rows);
    }
  }

  /** The focus stays with its row. If that has gone, it goes to no other row's button. */
  private present(rows: HTMLElement[]): void {
    const before = [...this.node.children];
    const old = before.find((row) => row.contains(document.activeElement));
    const index = controlsOf(old).findIndex((control) => control === document.activeElement);
    this.node.replaceChildren(...rows);
    if (old) {
      const isAlike = (row: Element) => nameOf(row) === nameOf(old);
      const row = rows.filter(isAlike)[before.filter(isAlike).indexOf(old)];
      const controls = controlsOf(row);
      controls[0]?.focus(); // A row's further buttons show only while it has the focus.
      (controls[index] ?? this.node).focus();
    }
  }
}

function nameOf(row: Element): string | null | undefined {
  return row.querySelector('.jp-pty-item-name')?.textContent;
}

function controlsOf(row: Element | undefined): HTMLElement[] {
  const controls = [row, ...(row?.querySelectorAll('button, input') ?? [])];
  return controls
    .filter((each) => each instanceof HTMLElement)
    .filter((each) => each.tabIndex >= 0);
}
