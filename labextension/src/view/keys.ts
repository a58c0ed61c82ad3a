/** The few keys that belong to the page rather than to the program, as in Lab's own terminal. */

import type { Emulator } from './emulator';
import { preferences } from './preferences';

const DOUBLE_ESCAPE_MS = 350;
const IS_MAC = navigator.userAgent.includes('Mac');

export interface IKeyActions {
  find(): void;
  leave(): void;
}

export function handleKeys(emulator: Emulator, actions: IKeyActions): void {
  const { xterm } = emulator;
  let lastEscape = -Infinity;

  /** Whether the key is kept from the program. Pasting is then left to the browser. */
  function isTaken(event: KeyboardEvent): boolean {
    const isSecondEscape =
      event.key === 'Escape' && event.timeStamp - lastEscape < DOUBLE_ESCAPE_MS;
    lastEscape = event.key === 'Escape' ? event.timeStamp : -Infinity;
    if (isSecondEscape && !event.repeat) {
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
