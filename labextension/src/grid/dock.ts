/** Draws the host's grid, and tells apart what the person then does to it. */

import { DockPanelSvg } from '@jupyterlab/ui-components';
import { Signal } from '@lumino/signaling';

import type { Pane, Panes } from '../api/generated';
import type { GridPane } from './pane';
import { shapeOf, toArea, toTree } from './tree';
import type { Tree } from './tree';

export class GridDock extends DockPanelSvg {
  /** The person has moved or resized panes. Drawing the host's grid never emits it. */
  readonly rearranged = new Signal<this, void>(this);
  readonly paneFocused = new Signal<this, string>(this);
  private readonly panes = new Map<string, GridPane>();
  private drawn: Tree | null = null;
  private shape = shapeOf(null);
  private resizing = false;

  constructor(private readonly createPane: (pane: Pane) => GridPane) {
    super({ tabsConstrained: true, spacing: 5 });
    this.addClass('jp-pty-dock');
    this.layoutModified.connect(() => this.onLayoutModified());
    this.node.addEventListener('pointerdown', (event) => this.onPointerDown(event), true);
    this.node.addEventListener('focusin', ({ target }) => {
      const pane = [...this.panes.values()].find(({ node }) => node.contains(target as Node));
      if (pane) {
        this.paneFocused.emit(pane.id);
      }
    });
  }

  get tree(): Tree | null {
    const { main } = this.saveLayout();
    return main && toTree(main);
  }

  pane(id: string | null): GridPane | undefined {
    return this.panes.get(id ?? '');
  }

  /** With `arranged`, the tree came from this dock, which may since have moved on. */
  draw(grid: Panes, arranged = false): void {
    const replaced = this.reconcile(grid.panes);
    const tree = grid.tree as Tree | null;
    const moved = !arranged && JSON.stringify(tree) !== JSON.stringify(this.drawn);
    this.drawn = tree;
    if (replaced || moved) {
      this.redraw();
    }
    for (const { id, title } of this.panes.values()) {
      title.dataset = { focused: String(id === grid.focused) };
    }
  }

  /** Undo what the person did since the last drawing. */
  redraw(): void {
    this.restoreLayout({ main: this.drawn && toArea(this.drawn, this.panes) });
    this.shape = shapeOf(this.tree);
  }

  override dispose(): void {
    this.reconcile([]);
    super.dispose();
  }

  /** Whether any pane came or went. A loaded layout may give an old id new content. */
  private reconcile(wanted: Pane[]): boolean {
    let changed = false;
    for (const [id, widget] of this.panes) {
      if (!wanted.some((pane) => widget.shows(pane))) {
        this.panes.delete(id);
        widget.dispose();
        changed = true;
      }
    }
    for (const pane of wanted) {
      const widget = this.panes.get(pane.id);
      if (widget) {
        widget.showLine(pane.line);
      } else {
        this.panes.set(pane.id, this.createPane(pane));
        changed = true;
      }
    }
    return changed;
  }

  private onPointerDown({ target }: PointerEvent): void {
    this.resizing = [...this.handles()].some((handle) => handle.contains(target as Node));
  }

  private onLayoutModified(): void {
    const { resizing } = this;
    const shape = shapeOf(this.tree);
    this.resizing = false;
    if ([...this.panes.values()].some(({ parent }) => parent !== this)) {
      // Lab's own dock accepts any tab that is dropped on it.
      this.redraw();
    } else if (resizing || shape !== this.shape) {
      this.shape = shape;
      this.rearranged.emit();
    }
  }
}
