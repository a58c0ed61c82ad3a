/** What the widgets' loader calls, whether it found this in the lab extension or in the bundle. */

import { renderCheckpoints } from './checkpoints';
import type { ICheckpointsTraits } from './checkpoints';
import type { Cleanup, IModel } from './model';
import { renderTerminal } from './terminal';
import type { ITerminalTraits } from './terminal';

type AnyTraits = ITerminalTraits & ICheckpointsTraits & { _view: 'terminal' | 'checkpoints' };

export function render({ model, el }: { model: IModel<AnyTraits>; el: HTMLElement }): Cleanup {
  el.classList.add('jp-pty-widget');
  const renderView = model.get('_view') === 'checkpoints' ? renderCheckpoints : renderTerminal;
  return renderView(model, el);
}
