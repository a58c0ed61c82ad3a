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
      const controls = () => [...this.node.querySelectorAll<HTMLElement>('button, input')];
      const focused = controls().findIndex((control) => control === document.activeElement);
      this.node.replaceChildren(...rows);
      controls()[focused]?.focus();
    }
  }
}
