/** A live terminal as a plain element: the one view behind cells, widgets and panes. */

import type { Command } from '../api/generated';
import { element } from '../dom';
import type { Bytes, IProgress, ISnapshot, ITerminalStatus, Question } from '../stream/protocol';
import { TerminalStream } from '../stream/stream';
import type { Connection, IStreamSource } from '../stream/stream';
import { Banner } from './banner';
import type { Emulator } from './emulator';
import { handleKeys, LEAVE_KEY } from './keys';
import { SearchBar } from './search';
import { StatusBar } from './status';
import { Viewport } from './viewport';
import type { Height } from './viewport';

const NOT_LOADED = 'The terminal’s code could not be loaded. Reload the page.';

export interface IViewOptions extends IStreamSource {
  height: Height;
  onConnection?: (connection: Connection) => void;
  onStatus?: (status: ITerminalStatus) => void;
  onProgress?: (progress: IProgress) => void;
  /** Only for one command's view. */
  onQuestion?: (asks: Question) => void;
  onOutput?: () => void;
  /** These two are called just as the emulator has parsed the output up to their place in it. */
  onRepainted?: (cursorLine: number) => void;
  onCommand?: (command: Command, ended: boolean) => void;
}

export class TerminalView {
  readonly node = element('div', 'jp-pty-view');
  /** Callbacks run in the order in which they were added, so frames keep theirs while it loads. */
  readonly emulator: Promise<Emulator>;
  private readonly lifetime = new AbortController();
  private readonly viewport: Viewport;
  private readonly banner = new Banner();
  private readonly statusBar: StatusBar;
  private readonly stream: TerminalStream;
  private searchBar: SearchBar | null = null;
  private connection: Connection = { kind: 'connecting' };
  private status: ITerminalStatus | null = null;
  private asks: Question = null;
  private askedSize = '';
  private unpainted: ISnapshot | null = null;

  /** It attaches at once, whether or not its element is in the page. */
  constructor(private readonly options: IViewOptions) {
    this.statusBar = new StatusBar(options.commandId != null, () => this.find());
    this.viewport = new Viewport(options.height, () => this.fit(), this.lifetime.signal);
    this.buildNode();
    this.emulator = import('./emulator').then(({ Emulator }) => this.adopt(new Emulator()));
    this.stream = new TerminalStream(options, {
      connection: (connection) => this.onConnection(connection),
      status: (status) => this.onStatus(status),
      progress: (progress) => this.onProgress(progress),
      question: (asks) => this.onQuestion(asks),
      keysRefused: () => this.banner.refuseKeys(),
      snapshot: (snapshot) => this.onSnapshot(snapshot),
      command: (command, ended) => this.inTurn(() => options.onCommand?.(command, ended)),
      output: (data, onDrawn) => this.onOutput(data, onDrawn),
    });
    this.emulator.catch(() => {
      // Left attached, it would count as someone who can answer the command's questions.
      this.stream.dispose();
      this.onConnection({ kind: 'refused', code: 'unavailable', message: NOT_LOADED, steps: [] });
    });
    this.showStatus();
  }

  /** What scrolls when the terminal is larger than the view. */
  get viewportNode(): HTMLElement {
    return this.viewport.node;
  }

  setHeight(height: Height): void {
    this.viewport.setHeight(height);
    this.fit();
  }

  focus(): void {
    this.withEmulator((emulator) => {
      this.openIfLaidOut(emulator);
      emulator.xterm.focus();
    });
  }

  /** If it has the keyboard, gives that to the cell around it, or else to its own frame. */
  blur(): void {
    if (this.node.matches(':focus-within')) {
      (this.node.closest<HTMLElement>('.jp-Cell') ?? this.node).focus({ preventScroll: true });
    }
  }

  find(): void {
    this.searchBar?.open();
  }

  /** Puts controls at the end of the status line. A click on one leaves the keys to the terminal. */
  addTools(...tools: HTMLElement[]): void {
    for (const tool of tools) {
      tool.addEventListener('click', ({ detail: clicks }) => {
        if (clicks) {
          this.focus();
        }
      });
    }
    this.statusBar.node.append(...tools);
  }

  dispose(): void {
    this.blur();
    this.lifetime.abort();
    this.stream.dispose();
    this.node.remove();
    void this.emulator.then((emulator) => emulator.dispose());
  }

  private buildNode(): void {
    const { node } = this;
    node.append(this.viewport.node, this.banner.node, this.statusBar.node);
    node.tabIndex = -1;
    // In a cell, the notebook's shortcuts would also take the keys of the view's buttons.
    const keepsKeys = this.options.height === 'fill' ? this.viewport.node : node;
    keepsKeys.dataset.lmSuppressShortcuts = 'true';
    // The browser's own menu is the only one that may paste without asking.
    node.dataset.jpSuppressContextMenu = 'true';
    node.addEventListener('focusout', () => this.showStatus());
    node.addEventListener('focusin', () => {
      this.showStatus();
      this.viewport.update();
    });
    node.addEventListener('click', ({ target }) => {
      if (target instanceof Element && !target.closest('.xterm, .jp-pty-search, button')) {
        this.focus();
      }
    });
    node.addEventListener('keydown', (event) => {
      if (event.target === node && event.key === 'Enter') {
        event.preventDefault();
        this.focus();
      } else if (event.target === node && event.key === 'Tab' && !event.shiftKey) {
        // The next stop would be the terminal itself, which keeps Tab.
        event.preventDefault();
        [...node.querySelectorAll('button')].find((button) => button.offsetParent)?.focus();
      }
    });
  }

  private adopt(emulator: Emulator): Emulator {
    this.viewport.follow(emulator);
    emulator.onInput((data) => this.stream.type(data));
    emulator.xterm.buffer.onBufferChange(() =>
      this.node.toggleAttribute('data-full-screen', emulator.isFullScreen),
    );
    handleKeys(emulator, { find: () => this.find(), leave: () => this.blur() });
    this.openIfLaidOut(emulator);
    return emulator;
  }

  private openIfLaidOut(emulator: Emulator): void {
    if (!this.searchBar && this.viewport.isLaidOut) {
      emulator.open(this.viewport.screen);
      this.searchBar = new SearchBar(emulator);
      this.statusBar.node.before(this.searchBar.node);
    }
  }

  private withEmulator(use: (emulator: Emulator) => void): void {
    void this.emulator.then((emulator) => {
      if (!this.lifetime.signal.aborted) {
        use(emulator);
      }
    });
  }

  private inTurn(callback: () => void): void {
    this.withEmulator(({ xterm }) => xterm.write('', callback));
  }

  private onSnapshot(snapshot: ISnapshot): void {
    this.unpainted = snapshot;
    this.withEmulator((emulator) => emulator.reset(snapshot));
  }

  private onOutput(data: Bytes, onDrawn: () => void): void {
    this.withEmulator((emulator) => emulator.write(data, onDrawn));
    this.options.onOutput?.();
    if (this.unpainted) {
      const { line } = this.unpainted;
      this.unpainted = null;
      this.inTurn(() => this.options.onRepainted?.(line));
    }
  }

  private onConnection(connection: Connection): void {
    this.connection = connection;
    if (connection.kind !== 'live') {
      this.onProgress({ progress: null, eta: null });
      this.asks = null;
    }
    this.askedSize = '';
    this.showStatus();
    this.options.onConnection?.(connection);
  }

  private onProgress(progress: IProgress): void {
    this.statusBar.showProgress(progress);
    this.options.onProgress?.(progress);
  }

  private onQuestion(asks: Question): void {
    this.asks = asks;
    this.showStatus();
    this.options.onQuestion?.(asks);
  }

  private onStatus(status: ITerminalStatus): void {
    if (status.viewers < (this.status?.viewers ?? 0)) {
      // The viewer whose size the terminal had may be the one that left.
      this.askedSize = '';
    }
    this.status = status;
    this.node.dataset.terminal = status.id;
    this.withEmulator((emulator) => emulator.resize(status));
    this.fit();
    this.showStatus();
    this.options.onStatus?.(status);
  }

  /** Asks for the size that fits. The emulator changes only when the host says the PTY has. */
  private fit(): void {
    this.withEmulator((emulator) => this.openIfLaidOut(emulator));
    const size = this.status && this.viewport.wantedSize(this.status.rows);
    const sizeKey = size && `${size.cols}x${size.rows}`;
    if (size && sizeKey && sizeKey !== this.askedSize) {
      this.askedSize = sizeKey;
      this.stream.resize(size);
    }
  }

  private showStatus(): void {
    this.node.dataset.connection = this.connection.kind;
    this.banner.show(this.connection.kind === 'live' ? this.status : null);
    const wayIn = this.node.matches(':focus') ? 'Enter to type' : 'Click to type';
    const hint = this.viewport.node.matches(':focus-within') ? `${LEAVE_KEY} to leave` : wayIn;
    this.statusBar.show(this.connection, this.status, this.asks, hint);
  }
}
