/** Gives the keyboard to a command that asks, as `input()` takes it, unless it is in use. */

import type { TerminalView } from '../view/view';

const PAUSE_MS = 3000;
const FIELDS = 'input, textarea, select, [contenteditable="true"]';

let lastEdit = -Infinity;

/** Having the focus does not tell: running the last cell puts it in a new, empty one. */
export function watchTyping(): void {
  const note = (event: KeyboardEvent | PointerEvent) => {
    const isInField = event.target instanceof Element && event.target.closest(FIELDS) !== null;
    const hasModifier = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey;
    const runsCell = 'key' in event && event.key === 'Enter' && hasModifier;
    lastEdit = isInField && !runsCell ? performance.now() : -Infinity;
  };
  window.addEventListener('keydown', note, true);
  window.addEventListener('pointerdown', note, true);
}

export function takeKeyboard(view: TerminalView): void {
  if (!view.node.matches(':focus-within') && !isTypingElsewhere(view.node)) {
    view.node.scrollIntoView({ block: 'nearest' });
    view.focus();
  }
}

function isTypingElsewhere(node: HTMLElement): boolean {
  const active = document.activeElement ?? document.body;
  if (active.closest('.jp-Dialog, .lm-Menu, .jp-Stdin, .jp-pty-view:has([data-tone="asking"])')) {
    return true;
  }
  const isInThisNotebook = node.closest('.jp-Notebook, .jp-CodeConsole')?.contains(active);
  return active.matches(FIELDS) && (!isInThisNotebook || performance.now() - lastEdit < PAUSE_MS);
}
