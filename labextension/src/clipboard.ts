/** Copying, and reading selections of which the page holds only a part. */

import { Clipboard } from '@jupyterlab/apputils';

export const MOST_COPIED = 5_000_000;

export type Reading = () => Promise<string>;

/** For a view, the way to read what is selected in it now. Null if the page has all of that. */
export const partialSelections = new WeakMap<Element, () => Reading | null>();

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served over plain HTTP has no such clipboard.
    Clipboard.copyToSystem(text);
  }
}
