/** The event feed's websocket (docs/reference/streams.md). It connects again by itself. */

import type { ServerConnection } from '@jupyterlab/services';

import type { Alert, Event, Layout, Panes, Terminal } from './generated';
import { openSocket } from './rest';

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

export type FeedMessage =
  | { type: 'terminals'; all: boolean; changed: Terminal[]; removed: string[] }
  | { type: 'panes'; panes: Panes }
  | { type: 'layouts'; layouts: Layout[] }
  | { type: 'checkpoints'; checkpoints: number }
  | { type: 'revisions'; revisions: Record<string, number> }
  | { type: 'alerts'; alerts: Alert[] }
  | { type: 'events'; events: Event[] }
  | { type: 'error'; code: string; message: string };

export interface IFeedListener {
  message(message: FeedMessage): void;
  closed(): void;
}

export function followFeed(server: ServerConnection.ISettings, listener: IFeedListener): void {
  let retryDelay = FIRST_RETRY_MS;

  function connect(): void {
    const socket = openSocket(server, 'events/stream');
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as FeedMessage;
      if (message.type !== 'error') {
        retryDelay = FIRST_RETRY_MS;
      }
      listener.message(message);
    };
    socket.onclose = () => {
      window.setTimeout(connect, retryDelay);
      retryDelay = Math.min(2 * retryDelay, SLOWEST_RETRY_MS);
      listener.closed();
    };
  }

  connect();
}
