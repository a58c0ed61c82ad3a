/** Sends files of the person's to be imported. */

import { Notification } from '@jupyterlab/apputils';
import type { ServerConnection } from '@jupyterlab/services';

import type { Terminal } from '../api/generated';
import { importFile } from '../api/rest';
import { element } from '../dom';
import { shorten } from '../wording';

/** Empty if the person cancels. */
export function chooseFiles(): Promise<File[]> {
  const input = Object.assign(element('input'), { type: 'file', multiple: true });
  return new Promise((resolve) => {
    input.addEventListener('change', () => resolve(Array.from(input.files ?? [])));
    input.addEventListener('cancel', () => resolve([]));
    input.click();
  });
}

/** Null if the person cancels. */
export async function upload(
  server: ServerConnection.ISettings,
  file: File,
): Promise<Terminal | null> {
  const cancelling = new AbortController();
  const busy = Notification.emit(`Importing ${shorten(file.name, 80)}…`, 'in-progress', {
    autoClose: false,
    actions: [{ label: 'Cancel', callback: () => cancelling.abort() }],
  });
  try {
    return await importFile(server, file, cancelling.signal);
  } catch (error) {
    if (cancelling.signal.aborted) {
      return null;
    }
    throw error;
  } finally {
    Notification.dismiss(busy);
  }
}
