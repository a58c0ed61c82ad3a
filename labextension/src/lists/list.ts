/** A list of what the host holds. It loads only while it can be seen, and one request at a time. */

import { Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import { messageOf } from '../wording';
import type { Row, Rows } from './rows';

export abstract class List<Kind extends Rows = Rows> extends Widget {
  readonly presented = new Signal<this, void>(this);
  /** Milliseconds between loads while news keeps coming. */
  protected readonly rest: number = 0;
  private isStale = true;
  private request: AbortController | null = null;

  /** The subclass puts `rows` and `status` in their places. */
  constructor(
    protected readonly model: IPtyModel,
    readonly rows: Kind,
    private readonly status: HTMLElement,
  ) {
    super();
    model.connectionChanged.connect((_, connected) => connected && this.restart(), this);
  }

  override dispose(): void {
    this.request?.abort();
    super.dispose();
  }

  /** Fetches the rows and passes them to `present`. */
  protected abstract load(signal: AbortSignal): Promise<void> | void;

  protected present(rows: Row[], status: string): void {
    this.rows.show(rows);
    if (this.status.textContent !== status) {
      this.status.textContent = status; // A screen reader would say it again.
    }
    this.toggleClass('jp-mod-empty', rows.length === 0);
    this.removeClass('jp-mod-failed');
    this.presented.emit();
  }

  /** What the host holds has changed. A request is let finish, or steady news would abort each. */
  protected refresh(): void {
    this.isStale = true;
    this.update();
  }

  /** What is wanted has changed, so an answer that is on its way must not be shown. */
  protected restart(delay = 0): void {
    this.isStale = true;
    this.run(async (signal) => {
      await pause(delay);
      if (!signal.aborted && this.isInSight) {
        this.isStale = false;
        await this.load(signal);
      }
    });
  }

  /** It takes the place of the request that is out. */
  protected run(work: (signal: AbortSignal) => Promise<void> | void): void {
    this.request?.abort();
    void this.attempt(work, (this.request = new AbortController()).signal);
  }

  protected override onUpdateRequest(): void {
    if (this.isStale && !this.request && this.isInSight) {
      this.isStale = false;
      this.run((signal) => this.load(signal));
    }
  }

  protected override onAfterAttach(): void {
    this.update();
  }

  protected override onAfterShow(): void {
    this.update();
  }

  protected override onResize(): void {
    this.update();
  }

  /** Lumino's own flag misses a side bar that is collapsed. */
  protected get isInSight(): boolean {
    return this.isVisible && this.node.offsetParent !== null;
  }

  private async attempt(work: (signal: AbortSignal) => Promise<void> | void, signal: AbortSignal) {
    this.rows.node.setAttribute('aria-busy', 'true');
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) {
        this.present([], messageOf(error));
        this.addClass('jp-mod-failed');
      }
    }
    if (!signal.aborted) {
      this.rows.node.setAttribute('aria-busy', 'false');
      await pause(this.rest);
    }
    if (!signal.aborted) {
      this.request = null;
      this.update();
    }
  }
}

/** None takes no timer, which a browser slows down in a tab that is behind another. */
async function pause(milliseconds: number): Promise<void> {
  if (milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}
