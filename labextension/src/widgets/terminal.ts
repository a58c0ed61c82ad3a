/** The page's half of TerminalWidget. */

import { element } from '../dom';
import type { IStreamSource } from '../stream/stream';
import { serverTransport } from '../stream/websocket';
import { TerminalView } from '../view/view';
import { commTransport } from './comm';
import type { Cleanup, IModel } from './model';

export interface ITerminalTraits {
  terminal: string;
  rows: number;
  read_only: boolean;
  transport: 'auto' | 'websocket' | 'comm';
}

const NO_SERVER = 'This page has no websocket to jupyter-pty. Use transport="auto" or "comm".';

export function renderTerminal(model: IModel<ITerminalTraits>, parent: HTMLElement): Cleanup {
  let view: TerminalView | null = null;

  function attach(): void {
    view?.dispose();
    const transports = transportsOf(model);
    view =
      transports &&
      new TerminalView({
        terminal: model.get('terminal'),
        readOnly: model.get('read_only'),
        height: model.get('rows'),
        transports,
      });
    parent.replaceChildren(view?.node ?? element('div', 'jp-pty-notice', NO_SERVER));
  }

  model.on('change:terminal', attach);
  model.on('change:read_only', attach);
  model.on('change:transport', attach);
  model.on('change:rows', () => view?.setHeight(model.get('rows')));
  attach();
  return () => view?.dispose();
}

function transportsOf(model: IModel<ITerminalTraits>): IStreamSource['transports'] | null {
  const [websocket, comm] = [serverTransport(), commTransport(model)];
  switch (model.get('transport')) {
    case 'websocket':
      return websocket && [websocket];
    case 'comm':
      return [comm];
    case 'auto':
      return websocket ? [websocket, comm] : [comm];
  }
}
