/** The output that was last selected. Opening the palette takes the page's own selection away. */

import { partialSelections } from '../clipboard';

export const OUTPUT_AS_TEXT = '.jp-pty-transcript, .jp-pty-output, .jp-pty-capture';

export class LastSelection {
  private read: () => string | Promise<string> = () => '';

  constructor() {
    document.addEventListener('selectionchange', () => {
      const selection = document.getSelection();
      const isOurs = selection?.anchorNode?.parentElement?.closest(OUTPUT_AS_TEXT);
      if (selection && isOurs) {
        const text = selection.toString();
        const view = isOurs.querySelector('.jp-pty-lines');
        this.read = (view && partialSelections.get(view)?.()) ?? (() => text);
      }
    });
    const onPress = ({ target }: Event) => {
      const terminal = target instanceof Element ? target.closest('.xterm') : null;
      if (terminal) {
        this.read = () => selectedIn(terminal);
      }
    };
    document.addEventListener('mousedown', onPress, { capture: true });
  }

  async text(): Promise<string> {
    return this.read();
  }
}

/** Any xterm.js, Lab's own too, fills in a copy event. One that we made reaches no clipboard. */
function selectedIn(terminal: Element): string {
  const event = new ClipboardEvent('copy', { clipboardData: new DataTransfer() });
  terminal.dispatchEvent(event);
  return event.clipboardData?.getData('text/plain') ?? '';
}
