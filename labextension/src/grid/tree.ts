/** The host's `tree` (docs/reference/formats.md) and Lumino's dock layout, each as the other. */

import type { DockLayout, Widget } from '@lumino/widgets';

export type Tree =
  | { type: 'tabs'; panes: string[]; current: number }
  | { type: 'split'; direction: 'row' | 'column'; children: Tree[]; sizes: number[] };

export function toArea(tree: Tree, widgets: ReadonlyMap<string, Widget>): DockLayout.AreaConfig {
  if (tree.type === 'tabs') {
    return {
      type: 'tab-area',
      widgets: tree.panes.flatMap((id) => widgets.get(id) ?? []),
      currentIndex: tree.current,
    };
  }
  return {
    type: 'split-area',
    orientation: tree.direction === 'row' ? 'horizontal' : 'vertical',
    children: tree.children.map((child) => toArea(child, widgets)),
    sizes: tree.sizes,
  };
}

/** A pane's widget has the pane's id. */
export function toTree(area: DockLayout.AreaConfig): Tree {
  if (area.type === 'tab-area') {
    const panes = area.widgets.map(({ id }) => id);
    return { type: 'tabs', panes, current: Math.max(0, area.currentIndex) };
  }
  return {
    type: 'split',
    direction: area.orientation === 'horizontal' ? 'row' : 'column',
    children: area.children.map(toTree),
    sizes: area.sizes.map((size) => Math.round(size * 1e4) / 1e4),
  };
}

/** All but the sizes, which a dock changes by itself to fit its window. */
export function shapeOf(tree: Tree | null): string {
  return JSON.stringify(tree, (key, value: unknown) => (key === 'sizes' ? undefined : value));
}
