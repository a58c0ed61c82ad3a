/** A model whose server is the test: it answers the requests and writes the feed. */

import { PageConfig } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';
import { vi } from 'vitest';

import type { FeedMessage } from '../src/api/feed';
import { PtyModel } from '../src/api/model';

export function fakeServer(answer: (request: Request) => Response = () => Response.json({})) {
  const sockets: FakeSocket[] = [];
  class FakeSocket {
    onmessage?: (event: { data: string }) => void;
    onclose?: () => void;
    constructor(readonly url: string) {
      sockets.push(this);
    }
  }
  const fetch = vi.fn((request: Request) => Promise.resolve(answer(request)));
  const settings = ServerConnection.makeSettings({
    baseUrl: 'http://lab.test/user/me/',
    wsUrl: 'ws://lab.test/user/me/',
    fetch: fetch as typeof globalThis.fetch,
    WebSocket: FakeSocket as unknown as typeof WebSocket,
  });
  PageConfig.setOption('ptyEnabled', 'true');
  const feed = (message: FeedMessage) =>
    sockets.at(-1)?.onmessage?.({ data: JSON.stringify(message) });
  return { model: new PtyModel(settings), settings, fetch, sockets, feed };
}
