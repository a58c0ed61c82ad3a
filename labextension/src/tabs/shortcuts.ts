/** Lab's shortcuts are off in a terminal. These few work there too, with the keys that are set. */

import { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import { GridCommandIDs } from '../grid/ids';

const LET_THROUGH: string[] = [
  CommandIDs.showPanel,
  GridCommandIDs.nextPane,
  GridCommandIDs.previousPane,
];
/** A full-screen program has uses of its own for any key. */
const AT_A_PROMPT = '.jp-pty-view:not([data-full-screen])';

export function letShortcutsThrough(commands: CommandRegistry): void {
  const onKey = (event: KeyboardEvent) => {
    const view = event.target instanceof Element && event.target.closest(AT_A_PROMPT);
    // On Windows, AltGr comes as Ctrl and Alt.
    if (!view || event.getModifierState('AltGraph')) {
      return;
    }
    const pressed = CommandRegistry.keystrokeForKeydownEvent(event);
    const binding = commands.keyBindings.find(
      ({ command, keys, selector }) =>
        LET_THROUGH.includes(command) && keys.join() === pressed && view.closest(selector),
    );
    if (binding) {
      event.preventDefault();
      event.stopPropagation();
      void commands.execute(binding.command, binding.args);
    }
  };
  addEventListener('keydown', onKey, true);
}
