/** The list of terminals. It redraws only the rows that changed, and only while it is in sight. */

import { Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal } from '../api/generated';
import { element } from '../dom';
import type { Options } from '../options';
import { emptyState } from './parts';
import { TerminalRow } from './row';
import type { IRowActions } from './row';

const KEY_COMMANDS: Record<string, string> = {
  Enter: CommandIDs.open,
  F2: CommandIDs.rename,
  Delete: CommandIDs.delete,
};
const PAGE = 10;
const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: -Infinity,
  End: Infinity,
};

export class TerminalList extends Widget {
  readonly selectionChanged = new Signal<this, void>(this);
  private readonly box = element('div', 'jp-pty-items');
  private readonly noMatch = emptyState('No terminal matches. Clear the filter to see them all.');
  private readonly allHidden = emptyState('Every terminal has ended, and the settings hide those.');
  private readonly rows = new Map<string, TerminalRow>();
  private listed: Terminal[] = [];
  private selectedId: string | null = null;
  private filter = '';

  constructor(
    private readonly model: IPtyModel,
    private readonly options: Options,
    private readonly actions: IRowActions,
    private readonly welcome: HTMLElement,
  ) {
    super();
    const { box } = this;
    this.addClass('jp-pty-section');
    this.node.append(box, welcome, this.noMatch, this.allHidden);
    box.tabIndex = 0;
    box.setAttribute('role', 'listbox');
    box.setAttribute('aria-label', 'Terminals');
    box.addEventListener('click', (event) => this.onClick(event));
    box.addEventListener('contextmenu', (event) => this.onContextMenu(event));
    box.addEventListener('keydown', (event) => this.onKey(event));
    box.addEventListener('focus', () => this.select(this.selected?.id ?? this.listed[0]?.id));
    model.terminalsChanged.connect(() => this.update(), this);
    options.changed.connect(() => this.onCriteriaChanged(), this);
  }

  /** None while the list leaves it out, so that nothing acts on a terminal unseen. */
  get selected(): Terminal | undefined {
    const terminal = this.model.terminals.get(this.selectedId ?? '');
    return terminal && this.isListed(terminal) ? terminal : undefined;
  }

  select(terminalId: string | undefined): void {
    if (terminalId !== undefined && terminalId !== this.selectedId) {
      this.selectedId = terminalId;
      this.showSelection();
      this.selectionChanged.emit();
    }
  }

  setFilter(text: string): void {
    this.filter = text.trim().toLowerCase();
    this.onCriteriaChanged();
  }

  focus(): void {
    this.draw();
    (this.box.hidden ? this.welcome.querySelector('button') : this.box)?.focus();
    this.revealSelection();
  }

  protected override onUpdateRequest(): void {
    // Lumino's own flag misses a side bar that is collapsed.
    if (this.node.offsetParent) {
      this.draw();
    }
  }

  protected override onResize(): void {
    this.update();
  }

  protected override onAfterShow(): void {
    this.update();
  }

  private onCriteriaChanged(): void {
    this.update();
    this.selectionChanged.emit();
  }

  private draw(): void {
    const { model, rows, box } = this;
    this.listed = this.choose();
    const ids = new Set(this.listed.map(({ id }) => id));
    for (const [id, row] of rows) {
      if (!ids.has(id)) {
        row.node.remove();
        rows.delete(id);
      }
    }
    let next = box.firstChild;
    for (const terminal of this.listed) {
      const row = rows.get(terminal.id) ?? new TerminalRow(terminal, this.actions);
      rows.set(terminal.id, row);
      row.show(terminal);
      if (row.node === next) {
        next = next.nextSibling;
      } else {
        box.insertBefore(row.node, next);
      }
    }
    const hasAny = model.terminals.size > 0;
    box.hidden = ids.size === 0;
    this.welcome.hidden = hasAny || !model.connected;
    this.noMatch.hidden = !(hasAny && box.hidden && this.filter);
    this.allHidden.hidden = !(hasAny && box.hidden && !this.filter);
    this.showSelection();
  }

  /** Live ones first, then the newest. Sorting by activity would move rows under the pointer. */
  private choose(): Terminal[] {
    const rank = ({ state }: Terminal) => Number(state !== 'running');
    return [...this.model.terminals.values()]
      .filter((terminal) => this.isListed(terminal))
      .sort((one, other) => rank(one) - rank(other) || other.created - one.created);
  }

  private isListed({ name, command, cwd, client, state }: Terminal): boolean {
    return (
      (state === 'running' || this.options.current.showEnded) &&
      [name, command, cwd, client].some((text) => text?.toLowerCase().includes(this.filter))
    );
  }

  private revealSelection(): void {
    this.rows.get(this.selectedId ?? '')?.node.scrollIntoView({ block: 'nearest' });
  }

  private showSelection(): void {
    const node = this.rows.get(this.selectedId ?? '')?.node;
    if (!node?.hasAttribute('aria-selected')) {
      this.box.querySelector('[aria-selected]')?.removeAttribute('aria-selected');
      node?.setAttribute('aria-selected', 'true');
      this.box.setAttribute('aria-activedescendant', node?.id ?? '');
    }
  }

  private terminalAt({ target }: Event): Terminal | undefined {
    const row = (target as Element).closest<HTMLElement>('.jp-pty-item');
    return this.model.terminals.get(row?.dataset.id ?? '');
  }

  private onClick(event: MouseEvent): void {
    const terminal = this.terminalAt(event);
    this.select(terminal?.id);
    if (terminal && !(event.target as Element).closest('button')) {
      this.actions.execute(CommandIDs.open, terminal);
    }
  }

  /** The menu key and Shift-F10 come here too, aimed at the list as a whole. */
  private onContextMenu(event: MouseEvent): void {
    const clicked = this.terminalAt(event);
    const terminal = clicked ?? this.selected;
    const row = this.rows.get(terminal?.id ?? '')?.node.getBoundingClientRect();
    if (terminal && row) {
      event.preventDefault();
      event.stopPropagation();
      this.select(terminal.id);
      const [x, y] = clicked ? [event.clientX, event.clientY] : [row.left, row.bottom];
      this.actions.showMenu(terminal, x, y);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const [step, command] = [KEY_STEPS[event.key], KEY_COMMANDS[event.key]];
    if (step !== undefined) {
      const index = this.listed.findIndex(({ id }) => id === this.selectedId) + step;
      this.select(this.listed[Math.max(0, Math.min(index, this.listed.length - 1))]?.id);
    } else if (command !== undefined && this.selected) {
      this.actions.execute(command, this.selected);
    } else {
      return;
    }
    this.revealSelection();
    event.preventDefault();
  }
}
