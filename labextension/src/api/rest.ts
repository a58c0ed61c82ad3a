/** Calls an operation over REST, as the person at this page. */

import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
/** Those that are undefined or null are left out, and so take their defaults. */
export type Arguments = Record<string, unknown>;

export class PtyError extends Error {
  override name = 'PtyError';

  /** `code` is one of docs/rest.md. A server that cannot be reached is `unavailable`. */
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export async function callOperation<T>(
  server: ServerConnection.ISettings,
  method: Method,
  route: string,
  args: Arguments,
  signal?: AbortSignal,
): Promise<T> {
  const given = Object.entries(args).filter(([, value]) => value != null);
  const init: RequestInit = { method, signal, headers: { 'X-Pty-Source': 'person' } };
  let url = URLExt.join(server.baseUrl, 'pty/api') + route.replace(/^\/?/, '/');
  if (method === 'POST' || method === 'PATCH') {
    init.body = JSON.stringify(Object.fromEntries(given));
  } else if (given.length) {
    url += `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
  }
  let response: Response;
  try {
    response = await ServerConnection.makeRequest(url, init, server);
  } catch {
    signal?.throwIfAborted();
    throw new PtyError('unavailable', 'The Jupyter server cannot be reached.');
  }
  const body: unknown = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response.ok || body === null) {
    const { code, message } = (body ?? {}) as { code?: string; message?: string };
    throw new PtyError(code ?? 'unavailable', message ?? `The server answered ${response.status}.`);
  }
  return body as T;
}
