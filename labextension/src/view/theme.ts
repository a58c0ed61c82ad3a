/** The page's colours, as an xterm theme that follows them when they change. */

import type { ITheme } from '@xterm/xterm';

import { element } from '../dom';

/**
 * The mid-tones of saved output (jupyter_pty/term/html.py), which read on a light page and on a
 * dark one. Black and white are true, as backgrounds need; as text, xterm mends their contrast.
 */
const PALETTE = {
  black: '#000000',
  red: '#d9434a',
  green: '#1f9440',
  yellow: '#a87c00',
  blue: '#3b78e7',
  magenta: '#b452c4',
  cyan: '#0f8f9e',
  white: '#e5e5e5',
  brightBlack: '#7d7d7d',
  brightRed: '#ee5a5f',
  brightGreen: '#2aa44e',
  brightYellow: '#b88a00',
  brightBlue: '#558ff0',
  brightMagenta: '#cb66d6',
  brightCyan: '#17a0b0',
  brightWhite: '#ffffff',
};

export function pageTheme(): ITheme {
  // A view may be hidden or detached, so the colours are read from an element that never is.
  const probe = document.body.appendChild(element('div', 'jp-pty-probe'));
  const { color, backgroundColor } = getComputedStyle(probe);
  probe.remove();
  return {
    ...PALETTE,
    foreground: color,
    background: backgroundColor,
    cursor: color,
    cursorAccent: backgroundColor,
    selectionBackground: '#3b78e759',
    selectionInactiveBackground: '#8080804d',
  };
}

/** Lab and VS Code both name the theme on the body once its styles have loaded. */
export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(listener);
  observer.observe(document.body, {
    attributeFilter: ['data-jp-theme-name', 'data-vscode-theme-name'],
  });
  signal.addEventListener('abort', () => observer.disconnect());
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', listener, { signal });
}
