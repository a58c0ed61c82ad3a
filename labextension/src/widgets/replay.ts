/** The page's half of ReplayWidget. The kernel fetches the recording, so any front end will do. */

import type { Recording } from '../api/generated';
import type { RecordingSource } from '../replay/parts';
import { Player } from '../replay/player';
import type { Cleanup, IModel, MessageListener } from './model';

export interface IReplayTraits {
  speed: number;
  skip_idle: boolean;
  autoplay: boolean;
}

export function renderReplay(model: IModel<IReplayTraits>, parent: HTMLElement): Cleanup {
  const player = new Player(
    kernelSource(model),
    { speed: model.get('speed'), skipIdle: model.get('skip_idle') },
    model.get('autoplay'),
  );
  model.on('change:speed', () => player.configure({ speed: model.get('speed') }));
  model.on('change:skip_idle', () => player.configure({ skipIdle: model.get('skip_idle') }));
  parent.replaceChildren(player.node);
  return () => player.dispose();
}

function kernelSource(model: IModel<IReplayTraits>): RecordingSource {
  return (offset, max_bytes) =>
    new Promise((resolve, reject) => {
      // Every view of the widget, in every tab, hears every message.
      const request = crypto.getRandomValues(new Uint32Array(2)).join('-');
      const onMessage: MessageListener = (message) => {
        if (message.request === request) {
          model.off('msg:custom', onMessage);
          if (message.type === 'page') {
            resolve(message.page as Recording);
          } else {
            reject(new Error(String(message.message)));
          }
        }
      };
      model.on('msg:custom', onMessage);
      model.send({ type: 'read', request, offset, max_bytes });
    });
}
