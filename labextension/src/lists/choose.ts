/** Asks which one is meant, for a command that was given no argument. */

import { InputDialog, Notification } from '@jupyterlab/apputils';

import type { IPtyModel } from '../api/model';

export async function choose(title: string, noun: string, items: string[]): Promise<string | null> {
  if (!items.length) {
    Notification.info(`There is no ${noun} yet.`, { autoClose: 5000 });
    return null;
  }
  const { button, value } = await InputDialog.getItem({ title, label: `Which ${noun}?`, items });
  return button.accept ? value : null;
}

export function chooseTerminal(model: IPtyModel, title: string): Promise<string | null> {
  const newestFirst = [...model.terminals.values()].map(({ name }) => name).reverse();
  return choose(title, 'terminal', newestFirst);
}
