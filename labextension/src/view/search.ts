/** Finds text in a view's screen and scrollback. */

import type { ISearchOptions } from '@xterm/addon-search';

import { repeatable } from '../clicks';
import { element, icon, toolButton } from '../dom';
import type { Emulator } from './emulator';

/** Matches are tinted in the style sheet: the addon's own fills are opaque, so suit one theme only. */
const DECORATIONS = {
  matchOverviewRuler: '#ffc107',
  activeMatchBorder: '#f57c00',
  activeMatchColorOverviewRuler: '#f57c00',
};

export class SearchBar {
  readonly node = element('div', 'jp-pty-search');
  private readonly input = element('input');
  private readonly count = element('span', 'jp-pty-search-count');
  private readonly options: ISearchOptions = { decorations: DECORATIONS };

  constructor(private readonly emulator: Emulator) {
    this.node.hidden = true;
    this.node.setAttribute('role', 'search');
    this.node.append(
      this.input,
      this.toggle('Match case', 'Aa', 'caseSensitive'),
      this.toggle('Use a regular expression', '.*', 'regex'),
      this.count,
      ...[
        toolButton('Previous match (Shift+Enter)', icon('previous'), () =>
          this.find('findPrevious'),
        ),
        toolButton('Next match (Enter)', icon('next'), () => this.find('findNext')),
      ].map(repeatable),
      toolButton('Close search (Escape)', icon('close'), () => this.close()),
    );
    this.input.placeholder = 'Find';
    this.input.spellcheck = false;
    this.input.setAttribute('aria-label', 'Find in terminal');
    this.input.addEventListener('input', () => this.findAnew());
    this.node.addEventListener('keydown', (event) => this.onKey(event));
    emulator.search.onDidChangeResults(({ resultIndex, resultCount }) => {
      const place = resultIndex < 0 ? '-' : resultIndex + 1;
      this.count.textContent = resultCount ? `${place}/${resultCount}` : 'No results';
    });
  }

  open(): void {
    this.node.hidden = false;
    this.input.focus();
    this.input.select();
    this.findAnew();
  }

  private close(): void {
    this.node.hidden = true;
    this.emulator.search.clearDecorations();
    this.emulator.xterm.clearSelection();
    this.emulator.xterm.focus();
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') {
      this.close();
    } else if (event.key === 'Enter' && event.target === this.input) {
      this.find(event.shiftKey ? 'findPrevious' : 'findNext');
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** The addon keeps its highlights for as long as the text is the same, whatever the options. */
  private findAnew(): void {
    this.emulator.search.clearDecorations();
    this.emulator.xterm.clearSelection();
    this.find('findPrevious');
  }

  private find(direction: 'findNext' | 'findPrevious'): void {
    const text = this.input.value;
    if (!text) {
      this.count.textContent = '';
    } else if (this.options.regex && !isRegex(text)) {
      this.count.textContent = 'Bad pattern';
    } else {
      this.emulator.search[direction](text, { ...this.options });
    }
  }

  private toggle(label: string, face: string, option: 'caseSensitive' | 'regex'): HTMLElement {
    const button = toolButton(label, face, () => {
      this.options[option] = !this.options[option];
      button.setAttribute('aria-pressed', String(this.options[option]));
      this.findAnew();
    });
    button.setAttribute('aria-pressed', 'false');
    return button;
  }
}

function isRegex(text: string): boolean {
  try {
    new RegExp(text);
    return true;
  } catch {
    return false;
  }
}
