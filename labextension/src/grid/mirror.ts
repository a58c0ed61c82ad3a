/**
 * Keeps a dock and the host's grid the same.
 *
 * One request is out at a time, and the feed is not drawn meanwhile: it would put back what the
 * person has just moved. If someone else changed the grid first, theirs stands.
 */

import { Signal } from '@lumino/signaling';

import { PtyError } from '../api/model';
import type { IPtyModel } from '../api/model';
import type { Panes } from '../api/generated';
import { reportFailure } from '../failures';
import type { GridDock } from './dock';

export class Mirror {
  readonly changed = new Signal<this, void>(this);
  grid: Panes;
  private sending = false;
  private rearranged = false;
  private focused: string | null = null;

  constructor(
    private readonly model: IPtyModel,
    private readonly dock: GridDock,
  ) {
    this.grid = model.panes;
    dock.draw(this.grid);
    // With the dock as the receiver, these end when it is disposed.
    model.panesChanged.connect((_, grid) => this.offer(grid), dock);
    model.connectionChanged.connect(() => {
      // The next host may count its revisions from nothing.
      this.grid = { ...this.grid, revision: -1 };
    }, dock);
    dock.rearranged.connect(() => {
      this.rearranged = true;
      void this.send();
    });
    dock.paneFocused.connect((_, pane) => {
      this.focused = pane;
      void this.send();
    });
  }

  /** A reply and the feed may come in either order. */
  offer(grid: Panes): void {
    if (!this.sending && grid.revision > this.grid.revision) {
      this.take(grid);
    }
  }

  private take(grid: Panes, arranged = false): void {
    if (!this.dock.isDisposed) {
      this.grid = grid;
      this.dock.draw(grid, arranged);
      this.changed.emit();
    }
  }

  private async send(): Promise<void> {
    if (this.sending) {
      return;
    }
    this.sending = true;
    try {
      while (!this.dock.isDisposed && (this.rearranged || this.focused)) {
        await this.sendOne();
      }
    } catch (error) {
      this.rearranged = false;
      this.focused = null;
      if (!(error instanceof PtyError && ['conflict', 'not_found'].includes(error.code))) {
        reportFailure(error);
      }
      if (!this.dock.isDisposed) {
        this.dock.redraw();
      }
    }
    this.sending = false;
    this.offer(this.model.panes);
  }

  private async sendOne(): Promise<void> {
    const { rearranged, focused, dock, model } = this;
    this.rearranged = false;
    this.focused = null;
    const { tree } = dock;
    if (rearranged && tree) {
      const args = { tree, revision: this.grid.revision, focused };
      this.take(await model.call('arrange_panes', args), true);
    } else if (focused && focused !== this.grid.focused && dock.pane(focused)) {
      const { revision } = this.grid;
      const grid = await model.call('focus_pane', { pane: focused });
      this.take(grid, grid.revision === revision + 1);
    }
  }
}
