/** xterm.js, set up for our streams. It is loaded through this module alone, on first use. */

import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';

import type { Bytes, ISize } from '../stream/protocol';
import { showImages } from './images';
import { preferences } from './preferences';
import { isFocusReport, silenceQueries } from './queries';
import { onThemeChange, pageTheme } from './theme';

const SCROLLBACK = 5000;
/** A full reset leaves a hidden cursor hidden. */
const RESET = '\x1bc\x1b[?25h';

/** It parses from the start, and draws once it has been opened in an element. */
export class Emulator {
  readonly search = new SearchAddon();
  readonly xterm = new Terminal({
    allowProposedApi: true,
    cursorInactiveStyle: 'none',
    drawBoldTextInBrightColors: false,
    // Output may hold any bytes, and xterm would log each that it cannot parse as an error.
    logLevel: 'off',
    minimumContrastRatio: 3,
    scrollback: SCROLLBACK,
  });
  private readonly lifetime = new AbortController();

  constructor() {
    this.xterm.loadAddon(new Unicode11Addon());
    this.xterm.unicode.activeVersion = '11';
    showImages(this.xterm);
    // After the addon, which has answers of its own: the last handler is asked first.
    silenceQueries(this.xterm);
  }

  get isFullScreen(): boolean {
    return this.xterm.buffer.active.type === 'alternate';
  }

  /** `parent` must be laid out, or xterm measures its characters as having no width. */
  open(parent: HTMLElement): void {
    const { signal } = this.lifetime;
    const applyTheme = () => (this.xterm.options.theme = pageTheme());
    const applyPreferences = () => {
      const { fontFamily, fontSize, lineHeight, macOptionIsMeta, screenReaderMode } =
        preferences.current;
      this.xterm.options = { fontFamily, fontSize, lineHeight, macOptionIsMeta, screenReaderMode };
    };
    applyTheme();
    applyPreferences();
    onThemeChange(applyTheme, signal);
    preferences.addEventListener('change', applyPreferences, { signal });
    this.xterm.options.linkHandler = {
      activate: openLink,
      // A program chooses a link's text and its target apart, so the target shows before a click.
      hover: (_event, url) => parent.setAttribute('title', url),
      leave: () => parent.removeAttribute('title'),
    };
    this.xterm.open(parent);
    this.xterm.loadAddon(this.search);
    this.xterm.loadAddon(new WebLinksAddon(openLink));
  }

  onInput(listener: (data: Bytes) => void): void {
    const encoder = new TextEncoder();
    this.xterm.onData((text) => {
      if (!isFocusReport(text)) {
        listener(encoder.encode(text));
      }
    });
    this.xterm.onBinary((text) => listener(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  }

  write(data: Bytes, onDrawn: () => void): void {
    this.xterm.write(data, onDrawn);
  }

  /** Like `resize`, it takes its turn behind the output that is still to be parsed. */
  reset({ cols, rows }: ISize): void {
    this.xterm.write(RESET, () => this.xterm.resize(cols, rows));
  }

  resize({ cols, rows }: ISize): void {
    this.xterm.write('', () => this.xterm.resize(cols, rows));
  }

  /** Resolves when all that was written has been parsed. */
  drained(): Promise<void> {
    return new Promise((resolve) => this.xterm.write('', resolve));
  }

  /** How many rows, from the top of the screen, hold text. */
  usedRows(): number {
    const { rows, buffer } = this.xterm;
    if (this.isFullScreen || buffer.active.baseY > 0) {
      return rows;
    }
    let used = rows;
    while (
      used > 0 &&
      !buffer.active
        .getLine(used - 1)
        ?.translateToString()
        .trim()
    ) {
      used -= 1;
    }
    return used;
  }

  dispose(): void {
    this.lifetime.abort();
    this.xterm.dispose();
  }
}

function openLink(_event: MouseEvent, url: string): void {
  if (/^https?:\/\//i.test(url)) {
    window.open(url, '_blank', 'noopener,noreferrer');
  }
}
