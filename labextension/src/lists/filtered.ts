/** A list in a tab of its own: filters above, the newest rows, and a count below. */

import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { Choice, rowButton, textButton } from './controls';
import { List } from './list';
import { Rows } from './rows';
import type { Row } from './rows';

/** Milliseconds without a key before what was typed is looked up. */
const TYPING_PAUSE = 120;
const HOST_LIMIT = 10_000;

/** At a line, or with a command's id, where that begins. */
export type OpenOutput = (terminal: string, line: number | null, command?: number | null) => void;

export abstract class FilteredList extends List {
  protected override readonly rest = 300;
  protected readonly terminal = new Choice('Terminal', [], () => this.refilter());
  /** How many of the newest to fetch. */
  protected limit: number;
  private readonly filters = element('div', 'jp-pty-filters');
  private readonly more = textButton('Show more', () => this.run((signal) => this.extend(signal)));
  private readonly body = element('div', 'jp-pty-list-body', this.rows.node);
  private names: Map<string, string> | null = null;

  constructor(
    model: IPtyModel,
    private readonly pageSize: number,
  ) {
    const status = element('span');
    super(model, new Rows(element('ul', 'jp-pty-entries')), status);
    this.limit = pageSize;
    this.addClass('jp-pty-list');
    this.rows.leaveUpwards = () => this.activate();
    status.setAttribute('role', 'status');
    this.more.hidden = true;
    const footer = element('div', 'jp-pty-list-footer', status, this.more);
    this.node.append(this.filters, this.body, footer);
    this.offerTerminals();
    model.terminalsChanged.connect(() => this.offerTerminals(), this);
  }

  /** Null stands for all of them. */
  narrowTo(terminal: string | null): void {
    this.terminal.value = terminal;
    this.refilter();
  }

  lookFor(text: string): void {
    const input = this.filters.querySelector('input');
    if (input) {
      input.value = text;
      this.refilter();
    }
  }

  /** Shows one page more. */
  protected extend(signal: AbortSignal): Promise<void> | void {
    this.limit = Math.min(2 * this.limit, HOST_LIMIT);
    return this.load(signal);
  }

  protected setFilters(...controls: HTMLElement[]): void {
    this.filters.replaceChildren(...controls);
    const input = this.filters.querySelector('input');
    input?.addEventListener('input', () => this.refilter(TYPING_PAUSE));
    input?.addEventListener('keydown', (event) => {
      if (event.key === 'ArrowDown') {
        event.preventDefault();
        this.rows.moveTo(0);
      }
    });
  }

  protected override present(rows: Row[], status: string, hasMore = false): void {
    if (!hasMore && document.activeElement === this.more) {
      this.rows.moveTo(Infinity);
    }
    super.present(rows, status);
    this.more.hidden = !hasMore;
  }

  /** `fetched` is how many the host gave, which may be more than there are rows. */
  protected presentNewest(rows: Row[], fetched: number, count: string, ifEmpty: string): void {
    if (fetched === this.limit) {
      this.present(rows, `The newest ${count}`, this.limit < HOST_LIMIT);
    } else {
      this.present(rows, rows.length ? count : ifEmpty);
    }
  }

  protected refilter(delay = 0): void {
    this.limit = this.pageSize;
    this.body.scrollTop = 0;
    this.more.hidden = true;
    this.restart(delay);
  }

  protected override onActivateRequest(): void {
    this.filters.querySelector<HTMLElement>('input, select')?.focus();
  }

  protected override onCloseRequest(): void {
    this.dispose();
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
      this.restart();
    }
  }
}

/** One of its rows. `open` is null for a row that leads nowhere. */
export function entry(
  content: Node[],
  open: (() => void) | null,
  ...actions: HTMLElement[]
): HTMLElement {
  return element('li', 'jp-pty-entry', rowButton('jp-pty-entry-main', content, open), ...actions);
}
