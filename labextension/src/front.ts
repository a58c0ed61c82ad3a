/** What the person is looking at, for the commands that act on it. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { MainAreaWidget } from '@jupyterlab/apputils';
import type { Widget } from '@lumino/widgets';

/** A tab's content that holds several views, as the grid does. */
export interface IHasFront {
  readonly front: Widget | null;
}

export function frontOf(tab: Widget): Widget | null {
  const content = tab instanceof MainAreaWidget ? (tab.content as Widget) : tab;
  return 'front' in content ? (content as IHasFront).front : content;
}

export function viewInFront({ shell }: JupyterFrontEnd): Widget | null {
  // A tab that another has come to cover, without taking the keyboard, is still Lab's current.
  return shell.currentWidget?.isVisible ? frontOf(shell.currentWidget) : null;
}
