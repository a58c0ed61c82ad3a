/** The stream relayed by the kernel, for a page that cannot reach the Jupyter server. */

import type { Transport } from '../stream/protocol';
import type { IModel, MessageListener } from './model';

/** The kernel knows the terminal from the widget, so the transport's own argument goes unused. */
export function commTransport(model: Pick<IModel<unknown>, 'on' | 'off' | 'send'>): Transport {
  return (_terminal, query, listener) => {
    // Every view of the widget, in every tab, hears every message.
    const channel = crypto.getRandomValues(new Uint32Array(2)).join('-');
    let isOpen = true;

    const onMessage: MessageListener = (message, [buffer] = []) => {
      if (message.channel !== channel) {
        return;
      }
      if (message.type === 'closed') {
        stopListening();
        listener.closed(Number(message.code));
      } else if (buffer) {
        listener.frame(new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength));
      } else {
        listener.frame(String(message.text));
      }
    };

    function stopListening(): void {
      isOpen = false;
      model.off('msg:custom', onMessage);
      window.removeEventListener('pagehide', close);
    }

    function close(): void {
      if (isOpen) {
        stopListening();
        model.send({ type: 'close', channel });
      }
    }

    model.on('msg:custom', onMessage);
    // A comm outlives the page, so the kernel would go on counting it as a viewer.
    window.addEventListener('pagehide', close);
    model.send({ type: 'open', channel, query });
    return {
      close,
      send(frame) {
        if (typeof frame === 'string') {
          model.send({ type: 'send', channel, text: frame });
        } else {
          model.send({ type: 'send', channel }, undefined, [frame.slice().buffer]);
        }
      },
    };
  };
}
