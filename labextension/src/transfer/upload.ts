/** Sends files of the person's to be imported. The browser reads them as it sends. */

import { Notification } from '@jupyterlab/apputils';
import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

import type { Terminal } from '../api/types';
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
  const query = new URLSearchParams({ path: file.name });
  const headers = { 'Content-Type': 'application/octet-stream', 'X-Pty-Source': 'person' };
  try {
    const response = await ServerConnection.makeRequest(
      `${URLExt.join(server.baseUrl, 'pty/api/import')}?${query}`,
      { method: 'POST', body: file, headers, signal: cancelling.signal },
      server,
    );
    const reply = (await response.json().catch(() => ({}))) as Terminal & { message?: string };
    if (!response.ok) {
      // A proxy in front of Jupyter may have a limit of its own, and answers with a page.
      throw new Error(reply.message ?? `The server answered ${response.status}.`);
    }
    return reply;
  } catch (error) {
    if (cancelling.signal.aborted) {
      return null;
    }
    throw error;
  } finally {
    Notification.dismiss(busy);
  }
}
