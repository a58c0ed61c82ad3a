/** The few keys that belong to the page rather than to the program. */

import type { Emulator } from './emulator';
import { preferences } from './preferences';

/** It sends nothing to a program, unlike Escape with any modifier, so none can have a use for it. */
export const LEAVE_KEY = 'Ctrl+Shift+Space';
export const IS_MAC = navigator.userAgent.includes('Mac');

export interface IKeyActions {
  find(): void;
  leave(): void;
}

export function handleKeys(emulator: Emulator, actions: IKeyActions): void {
  const { xterm } = emulator;

  /** Whether the key is kept from the program. Pasting is then left to the browser. */
  function isTaken(event: KeyboardEvent): boolean {
    if (event.code === 'Space' && event.ctrlKey && event.shiftKey && !event.altKey) {
      event.preventDefault();
      event.stopPropagation();
      actions.leave();
      return true;
    }
    if (event.altKey || !(IS_MAC ? event.metaKey : event.ctrlKey)) {
      return false;
    }
    const hasNoOtherMeaning = IS_MAC || event.shiftKey;
    switch (event.key.toLowerCase()) {
      case 'c':
        if (IS_MAC || !xterm.hasSelection()) {
          return false;
        }
        event.preventDefault();
        // eslint-disable-next-line @typescript-eslint/no-deprecated -- its successor needs HTTPS
        document.execCommand('copy');
        // The next Ctrl-C interrupts.
        xterm.clearSelection();
        return true;
      case 'v':
        return hasNoOtherMeaning || preferences.current.pasteWithCtrlV;
      case 'f':
        if (emulator.isFullScreen && !hasNoOtherMeaning) {
          return false;
        }
        event.preventDefault();
        actions.find();
        return true;
      default:
        return false;
    }
  }

  xterm.attachCustomKeyEventHandler((event) => event.type !== 'keydown' || !isTaken(event));
}
