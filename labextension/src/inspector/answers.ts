/** The inspector's answer as it comes. Neither the endpoint nor its key is reached from the page. */

import type { ServerConnection } from '@jupyterlab/services';

import { openSocket } from '../api/rest';
import type { Arguments } from '../api/rest';

export interface Asked extends Arguments<'ask_inspector'> {
  earlier: string[];
}

export type Ending = 'whole' | 'stopped' | 'cut off';

type Frame =
  | { type: 'text'; text: string }
  | { type: 'end'; cut_off: boolean }
  | { type: 'error'; message: string };

/** Resolves at the answer's end, or when it is stopped. It never connects twice. */
export function streamAnswer(
  server: ServerConnection.ISettings,
  asked: Asked,
  onText: (text: string) => void,
  signal: AbortSignal,
): Promise<Ending> {
  return new Promise((resolve, reject) => {
    const socket = openSocket(server, 'inspector/stream');
    signal.addEventListener('abort', () => {
      socket.close();
      resolve('stopped');
    });
    socket.onopen = () => socket.send(JSON.stringify(asked));
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const frame = JSON.parse(data) as Frame;
      if (frame.type === 'text') {
        onText(frame.text);
      } else if (frame.type === 'end') {
        resolve(frame.cut_off ? 'cut off' : 'whole');
      } else {
        reject(new Error(frame.message));
      }
    };
    socket.onclose = () =>
      reject(new Error('The Jupyter server refused the question, or the connection to it broke.'));
  });
}
