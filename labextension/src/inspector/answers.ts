/** The inspector's two calls. Neither the endpoint nor its key is reached from the page. */

import { URLExt } from '@jupyterlab/coreutils';
import type { ServerConnection } from '@jupyterlab/services';

import type { IPtyModel } from '../api/model';

export interface Preview {
  endpoint: string | null;
  model: string;
  text: string;
  messages: { role: string; content: string }[];
}

export interface Asked {
  question: string;
  text: string;
  earlier: string[];
}

type Frame = { type: 'text'; text: string } | { type: 'end' } | { type: 'error'; message: string };

export function preview(
  model: IPtyModel,
  about: Partial<Asked> | { terminal?: string; command_id?: number },
  signal?: AbortSignal,
): Promise<Preview> {
  return model.request<Preview>('POST', '/inspector/preview', { ...about }, signal);
}

/** Resolves at the answer's end, or when it is stopped. It never connects twice. */
export function streamAnswer(
  server: ServerConnection.ISettings,
  asked: Asked,
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const url = new URL(URLExt.join(server.wsUrl, 'pty/api/inspector/stream'));
  url.searchParams.set('source', 'person');
  if (server.appendToken && server.token) {
    url.searchParams.set('token', server.token);
  }
  return new Promise((resolve, reject) => {
    const socket = new server.WebSocket(url.href);
    signal.addEventListener('abort', () => {
      socket.close();
      resolve();
    });
    socket.onopen = () => socket.send(JSON.stringify(asked));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const frame = JSON.parse(data) as Frame;
      if (frame.type === 'text') {
        onText(frame.text);
      } else if (frame.type === 'end') {
        resolve();
      } else {
        reject(new Error(frame.message));
      }
    };
    socket.onclose = () =>
      reject(new Error('The Jupyter server refused the question, or the connection to it broke.'));
  });
}
