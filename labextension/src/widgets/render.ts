/** What the widgets' loader calls, whether it found this in the lab extension or in the bundle. */

import { guardClicks } from '../clicks';
import { renderCheckpoints } from './checkpoints';
import type { ICheckpointsTraits } from './checkpoints';
import type { Cleanup, IModel } from './model';
import { renderReplay } from './replay';
import type { IReplayTraits } from './replay';
import { renderTerminal } from './terminal';
import type { ITerminalTraits } from './terminal';

const VIEWS = { terminal: renderTerminal, checkpoints: renderCheckpoints, replay: renderReplay };

type AnyTraits = ITerminalTraits &
  ICheckpointsTraits &
  IReplayTraits & { _view: keyof typeof VIEWS };

export function render({ model, el }: { model: IModel<AnyTraits>; el: HTMLElement }): Cleanup {
  guardClicks();
  el.classList.add('jp-pty-widget');
  return VIEWS[model.get('_view')](model, el);
}
