/** A filtered list of what the host holds. Only its latest request counts. */

import type { Message } from '@lumino/messaging';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { messageOf } from '../failures';
import { Choice, textButton } from './controls';
import { Rows } from './rows';
import type { Row } from './rows';

/** Milliseconds without a key before what was typed is looked up. */
const TYPING_PAUSE = 120;

export type OpenOutput = (terminal: string, line: number | null) => void;

export abstract class HostList extends Widget {
  protected readonly terminal = new Choice('Terminal', [], () => this.restart());
  private readonly filters = element('div', 'jp-pty-filters');
  private readonly rows = new Rows(() => this.activate());
  private readonly status = element('span');
  private readonly more = textButton('Show more', () => this.run((signal) => this.extend(signal)));
  private readonly body = element('div', 'jp-pty-list-body', this.rows.node);
  private request = new AbortController();
  private names: Map<string, string> | null = null;
  private outdated = true;

  constructor(protected readonly model: IPtyModel) {
    super();
    this.addClass('jp-pty-list');
    this.status.setAttribute('role', 'status');
    this.more.hidden = true;
    const footer = element('div', 'jp-pty-list-footer', this.status, this.more);
    this.node.append(this.filters, this.body, footer);
    this.offerTerminals();
    model.terminalsChanged.connect(() => this.offerTerminals(), this);
    model.connectionChanged.connect((_, connected) => {
      if (connected) {
        this.refresh();
      }
    }, this);
  }

  /** Null stands for all of them. */
  narrowTo(terminal: string | null): void {
    this.terminal.value = terminal;
    this.restart();
  }

  override dispose(): void {
    this.request.abort();
    super.dispose();
  }

  /** Fetch and show the first page. */
  protected abstract load(signal: AbortSignal): Promise<void>;

  /** Fetch and show one page more. */
  protected abstract extend(signal: AbortSignal): Promise<void>;

  protected setFilters(...controls: HTMLElement[]): void {
    this.filters.replaceChildren(...controls);
    const input = this.filters.querySelector('input');
    input?.addEventListener('input', () => this.restart(TYPING_PAUSE));
    input?.addEventListener('keydown', (event) => {
      if (event.key === 'ArrowDown') {
        event.preventDefault();
        this.rows.focus(0);
      }
    });
  }

  protected present(rows: Row[], status: string, hasMore = false): void {
    if (!hasMore && document.activeElement === this.more) {
      this.rows.focus(Infinity);
    }
    this.rows.show(rows);
    this.status.textContent = status;
    this.more.hidden = !hasMore;
    this.toggleClass('jp-mod-empty', rows.length === 0);
    this.removeClass('jp-mod-failed');
  }

  /** The filters have changed. */
  protected restart(delay = 0): void {
    this.body.scrollTop = 0;
    this.more.hidden = true;
    this.refresh(delay);
  }

  /** What the host holds has changed. A list that is out of sight waits until it is shown. */
  protected refresh(delay = 0): void {
    this.outdated = !this.isVisible;
    if (this.isVisible) {
      this.run((signal) => this.load(signal), delay);
    }
  }

  protected override onActivateRequest(): void {
    this.filters.querySelector<HTMLElement>('input, select')?.focus();
  }

  protected override onAfterAttach(message: Message): void {
    this.onAfterShow(message);
  }

  protected override onAfterShow(message: Message): void {
    super.onAfterShow(message);
    if (this.outdated) {
      this.refresh();
    }
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }

  private run(work: (signal: AbortSignal) => Promise<void>, delay = 0): void {
    this.request.abort();
    const { signal } = (this.request = new AbortController());
    this.body.setAttribute('aria-busy', 'true');
    const attempt = async () => {
      try {
        signal.throwIfAborted();
        await work(signal);
      } catch (error) {
        if (!signal.aborted) {
          this.present([], messageOf(error));
          this.addClass('jp-mod-failed');
        }
      }
      if (!signal.aborted) {
        this.body.setAttribute('aria-busy', 'false');
      }
    };
    setTimeout(() => void attempt(), delay);
  }

  private offerTerminals(): void {
    const before = this.names;
    const names = new Map([...this.model.terminals].map(([id, { name }]) => [id, name]));
    const renamedOrGone = [...(before ?? [])].some(([id, name]) => names.get(id) !== name);
    if (renamedOrGone || names.size !== before?.size) {
      this.names = names;
      this.terminal.offer([['', 'All terminals'], ...names]);
    }
    // Rows know their terminal by its name.
    if (renamedOrGone) {
      this.refresh();
    }
  }
}
