/** Telling the person something, and keeping Lab's toasts off the page's controls. */

import { ILabShell } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';

/** Characters that can be read before a toast goes. Lab cuts one at 140. */
const GLANCE = 100;
const CONTROLS = 'button, jp-button, select, input, textarea, summary, .lm-TabBar-tab';
/** What scrolls can be brought out from under a toast, and a terminal's own field is unseen. */
const MOVABLE = '.jp-pty-list-body, .jp-Cell, .xterm';
/** In pixels. */
const MARGIN = 4;

/** A toast if it can be read at a glance. Else a dialog, which stays until it has been read. */
export async function tell(title: string, message: string): Promise<void> {
  if (message.length > GLANCE) {
    await showDialog({ title, body: message, buttons: [Dialog.okButton()] });
  } else {
    Notification.info(message, { autoClose: 8000 });
  }
}

export const noticesPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:toasts',
  description: "Moves toasts off the controls that they would cover, such as a terminal's foot.",
  autoStart: true,
  optional: [ILabShell],
  activate({ shell }, labShell: ILabShell | null) {
    let frame = 0;
    const placeSoon = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => placeToasts(shell.node));
    };
    // A toast comes and goes with an animation, and a find bar or a pane comes with the focus.
    for (const type of ['animationstart', 'animationend', 'focusin', 'resize']) {
      addEventListener(type, placeSoon, true);
    }
    labShell?.layoutModified.connect(placeSoon);
  },
};

/** In the lowest gap between controls that has room for them, or else scrolling in the largest. */
function placeToasts(page: HTMLElement): void {
  const toasts = document.querySelector<HTMLElement>('.Toastify__toast-container');
  if (!toasts) {
    return;
  }
  toasts.removeAttribute('style');
  const { left, right, bottom, height } = toasts.getBoundingClientRect();
  const obstacles = [...page.querySelectorAll(CONTROLS)]
    .filter((control) => !control.closest(MOVABLE) && isDrawn(control))
    .map((control) => control.getBoundingClientRect())
    .filter((box) => box.right > left && box.left < right && box.top < bottom)
    .sort((one, other) => other.bottom - one.bottom);
  const gaps: { floor: number; room: number }[] = [];
  let floor = bottom;
  for (const box of [...obstacles, { top: 0, bottom: 0 }]) {
    gaps.push({ floor, room: floor - box.bottom - MARGIN });
    floor = Math.min(floor, box.top - MARGIN);
  }
  const gap =
    gaps.find(({ room }) => room >= height) ??
    gaps.reduce((one, other) => (other.room > one.room ? other : one));
  toasts.style.translate = `0 ${gap.floor - bottom}px`;
  toasts.style.maxHeight = `${gap.room}px`;
  toasts.style.overflow = gap.room < height ? 'hidden auto' : '';
}

/** A tab behind another keeps its size: Lab hides it by `content-visibility`, or by a scale. */
export function isDrawn(node: Element): boolean {
  const isVisible = 'checkVisibility' in Element.prototype ? node.checkVisibility() : true;
  return isVisible && node.getBoundingClientRect().height > 0;
}
