/** The stream over a websocket to the Jupyter server, which works while the kernel is busy. */

import type { Transport } from './protocol';

interface IPageConfig {
  baseUrl?: string;
  wsUrl?: string;
  token?: string;
  appendToken?: boolean | string;
  ptyEnabled?: boolean | string;
}

/** The transport to this page's server, or null if the page has none with our extension. */
export function serverTransport(): Transport | null {
  const script = document.getElementById('jupyter-config-data');
  const config = JSON.parse(script?.textContent ?? '{}') as IPageConfig;
  if (!isOn(config.ptyEnabled)) {
    return null;
  }
  return (terminal, query, listener) => {
    const url = streamUrl(config, terminal);
    for (const [name, value] of Object.entries(query)) {
      url.searchParams.set(name, String(value));
    }
    if (!query.read_only) {
      // A login that may not type still gets to watch.
      url.searchParams.set('read_only', 'auto');
    }
    const socket = new WebSocket(url);
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      listener.frame(typeof data === 'string' ? data : new Uint8Array(data));
    socket.onclose = ({ code }) => listener.closed(code);
    return {
      send(frame) {
        if (socket.readyState === WebSocket.OPEN) {
          socket.send(frame);
        }
      },
      close() {
        socket.onmessage = socket.onclose = null;
        if (socket.readyState === WebSocket.CONNECTING) {
          // Browsers log a warning for a socket that is closed during its handshake.
          socket.onopen = () => socket.close();
        } else {
          socket.close();
        }
      },
    };
  };
}

function streamUrl({ baseUrl = '/', wsUrl = '', ...config }: IPageConfig, terminal: string): URL {
  const base = new URL(wsUrl || baseUrl, location.href);
  const folder = base.href.replace(/^http/, 'ws').replace(/\/?$/, '/');
  const url = new URL(`pty/api/terminals/${encodeURIComponent(terminal)}/stream`, folder);
  // The login cookie is enough, except for a server on another host.
  if (config.token && (isOn(config.appendToken) || url.host !== location.host)) {
    url.searchParams.set('token', config.token);
  }
  return url;
}

function isOn(option: boolean | string | undefined): boolean {
  return String(option).toLowerCase() === 'true';
}
