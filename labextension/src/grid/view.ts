/** The grid's tab: the dock, or what to do while it is empty. */

import { StackedPanel, Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { Pane, Panes } from '../api/generated';
import { element } from '../dom';
import { reportFailure } from '../failures';
import type { IHasFront } from '../front';
import type { PaneContents } from './contents';
import { GridDock } from './dock';
import { Mirror } from './mirror';
import { GridPane } from './pane';

export class GridView extends StackedPanel implements IHasFront {
  /** For the next activation only: no pane gets keys that were meant for something else. */
  leaveKeyboard = false;
  private readonly dock = new GridDock((pane) => this.createPane(pane));
  private readonly mirror: Mirror;
  private readonly empty = new Widget({
    node: element(
      'div',
      'jp-pty-grid-notice',
      element('p', '', 'The grid is empty.'),
      element('p', '', 'Add terminals and files above, then drag their tabs to split the space.'),
    ),
  });

  constructor(
    private readonly model: IPtyModel,
    private readonly contents: PaneContents,
  ) {
    super();
    this.addClass('jp-pty-grid');
    this.addWidget(this.dock);
    this.addWidget(this.empty);
    this.mirror = new Mirror(model, this.dock);
    this.mirror.changed.connect(() => this.showIfEmpty());
    this.showIfEmpty();
  }

  get front(): Widget | null {
    return this.dock.pane(this.mirror.grid.focused)?.content ?? null;
  }

  /** The result of something that the person asked for, whose pane then gets the keyboard. */
  present(grid: Panes): void {
    this.mirror.offer(grid);
    this.activate();
  }

  focusNext(step: 1 | -1): void {
    const { panes, focused } = this.mirror.grid;
    const index = panes.findIndex(({ id }) => id === focused);
    const pane = this.dock.pane(panes.at((index + step) % panes.length)?.id ?? null);
    if (pane) {
      this.dock.activateWidget(pane);
    }
  }

  closeFocused(): void {
    this.dock.pane(this.mirror.grid.focused)?.close();
  }

  protected override onActivateRequest(): void {
    const pane = this.dock.pane(this.mirror.grid.focused);
    if (pane?.isVisible && !this.leaveKeyboard) {
      pane.activate();
    }
    this.leaveKeyboard = false;
  }

  private createPane(pane: Pane): GridPane {
    return new GridPane(pane, this.contents.create(pane), () => {
      this.model
        .call('close_pane', { pane: pane.id })
        .then((grid) => this.present(grid))
        .catch(reportFailure);
    });
  }

  private showIfEmpty(): void {
    this.empty.setHidden(this.mirror.grid.panes.length > 0);
  }
}
