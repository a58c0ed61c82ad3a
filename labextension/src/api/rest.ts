/** Calls an operation over REST, as the person at this page. */

import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

import { ROUTES } from './generated';
import type { Imported, Operations, Step } from './generated';

export type Operation = keyof Operations;
/** Those that are undefined or null are left out, and so take their defaults. */
export type Arguments<Name extends Operation> = Operations[Name]['arguments'];
export type Result<Name extends Operation> = Operations[Name]['result'];

/** For a call that the page repeats by itself: it must not keep an idle server from being culled. */
export const PASSIVE = { no_track_activity: 1 };

export class PtyError extends Error {
  override name = 'PtyError';

  /** `code` is one of docs/reference/rest.md. A server that cannot be reached is `unavailable`. */
  constructor(
    readonly code: string,
    message: string,
    readonly steps: Step[] = [],
    /** The one at fault. */
    readonly argument?: string,
  ) {
    super(message);
  }
}

export function callOperation<Name extends Operation>(
  server: ServerConnection.ISettings,
  name: Name,
  args: Arguments<Name>,
  signal?: AbortSignal,
): Promise<Result<Name>> {
  const [method] = ROUTES[name];
  if (method === 'GET' || method === 'DELETE') {
    return send(server, addressOf(server.baseUrl, name, args), { method, signal });
  }
  const [url, others] = fillRoute(server.baseUrl, name, args);
  const query = others.delete('no_track_activity') ? '?no_track_activity=1' : '';
  const body = JSON.stringify(Object.fromEntries(others));
  return send(server, url + query, { method, signal, body });
}

/** The file is the request's body, which the browser reads as it sends. */
export function importFile(
  server: ServerConnection.ISettings,
  file: File,
  signal: AbortSignal,
): Promise<Imported> {
  const url = addressOf(server.baseUrl, 'import_terminal', { path: file.name });
  return send(server, url, { method: 'POST', signal, body: file }, 'application/octet-stream');
}

/** One of the routes that serve only this page, and are no operation's. */
export function readRoute<Reply>(
  server: ServerConnection.ISettings,
  route: string,
): Promise<Reply> {
  return send(server, URLExt.join(server.baseUrl, 'pty/api') + route, {});
}

/** With the arguments that the route has no place for in the query string. */
export function addressOf<Name extends Operation>(
  baseUrl: string,
  name: Name,
  args: Arguments<Name>,
): string {
  const [url, others] = fillRoute(baseUrl, name, args);
  const pairs = [...others].flatMap(([key, value]) => [value].flat().map((v) => [key, String(v)]));
  const query = new URLSearchParams(pairs);
  return others.size ? `${url}?${query}` : url;
}

export function openSocket(server: ServerConnection.ISettings, route: string): WebSocket {
  const url = new URL(URLExt.join(server.wsUrl, 'pty/api', route));
  url.searchParams.set('source', 'person');
  if (server.appendToken && server.token) {
    url.searchParams.set('token', server.token);
  }
  return new server.WebSocket(url.href);
}

function fillRoute(baseUrl: string, name: Operation, args: object): [string, Map<string, unknown>] {
  const others = new Map(Object.entries(args).filter(([, value]) => value != null));
  const route = ROUTES[name][1].replace(/\{(\w+)\}/g, (_, key: string) => {
    // A dash stands for the default terminal.
    const value = String(others.get(key) ?? '-');
    others.delete(key);
    return encodeURIComponent(value);
  });
  return [URLExt.join(baseUrl, 'pty/api') + route, others];
}

async function send<Reply>(
  server: ServerConnection.ISettings,
  url: string,
  init: RequestInit,
  contentType = 'application/json',
): Promise<Reply> {
  const headers = { 'Content-Type': contentType, 'X-Pty-Source': 'person' };
  let response: Response;
  try {
    response = await ServerConnection.makeRequest(url, { ...init, headers }, server);
  } catch {
    init.signal?.throwIfAborted();
    throw new PtyError('unavailable', 'The Jupyter server cannot be reached.');
  }
  // A proxy in front of Jupyter may answer with a page of its own.
  const body: unknown = await response.json().catch(() => null);
  init.signal?.throwIfAborted();
  if (!response.ok || body === null) {
    const { code = 'unavailable', message, steps, argument } = (body ?? {}) as Partial<PtyError>;
    throw new PtyError(code, message ?? `The server answered ${response.status}.`, steps, argument);
  }
  return body as Reply;
}
