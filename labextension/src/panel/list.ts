/** The list of terminals, which the page already holds. */

import { Signal } from '@lumino/signaling';

import { CommandIDs } from '../api/commands';
import type { Terminal } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { List } from '../lists/list';
import { Listbox } from '../lists/rows';
import type { Options } from '../options';
import { terminalRow } from './row';
import type { IRowActions } from './row';

const NO_MATCH = 'No terminal matches. Clear the filter to see them all.';
const ALL_HIDDEN = 'Every terminal has ended, and the settings hide those.';
const KEY_COMMANDS: Partial<Record<string, string>> = {
  Enter: CommandIDs.open,
  F2: CommandIDs.rename,
  Delete: CommandIDs.delete,
};

export class TerminalList extends List<Listbox> {
  readonly selectionChanged = new Signal<this, void>(this);
  private selectedId: string | null = null;
  private filter = '';

  constructor(
    model: IPtyModel,
    private readonly options: Options,
    private readonly actions: IRowActions,
    private readonly welcome: HTMLElement,
  ) {
    const [box, status] = [element('div', 'jp-pty-items'), element('p')];
    super(model, new Listbox(box, 'Terminals', (id) => this.select(id)), status);
    this.addClass('jp-pty-section');
    this.node.append(box, welcome, element('div', 'jp-pty-vacant', status));
    box.addEventListener('click', (event) => this.onClick(event));
    box.addEventListener('contextmenu', (event) => this.onContextMenu(event));
    box.addEventListener('keydown', (event) => this.onKey(event));
    box.addEventListener('focus', () => this.select(this.selected?.id ?? this.rows.keys[0]));
    model.terminalsChanged.connect(() => this.refresh(), this);
    model.connectionChanged.connect(() => this.refresh(), this);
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
      this.rows.setCurrent(terminalId);
      this.selectionChanged.emit();
    }
  }

  setFilter(text: string): void {
    this.filter = text.trim().toLowerCase();
    this.onCriteriaChanged();
  }

  focus(): void {
    const box = this.rows.node;
    this.load();
    (box.hidden ? this.welcome.querySelector('button') : box)?.focus();
    this.rows.reveal();
  }

  /** Live ones first, then the newest. Sorting by activity would move rows under the pointer. */
  protected load(): void {
    const { terminals, connected } = this.model;
    const rank = ({ state }: Terminal) => Number(state !== 'running');
    const rows = [...terminals.values()]
      .filter((terminal) => this.isListed(terminal))
      .sort((one, other) => rank(one) - rank(other) || other.created - one.created)
      .map((terminal) => terminalRow(terminal, this.actions));
    const whyNone = this.filter ? NO_MATCH : ALL_HIDDEN;
    this.present(rows, terminals.size && !rows.length ? whyNone : '');
    this.rows.node.hidden = rows.length === 0;
    this.welcome.hidden = terminals.size > 0 || !connected;
  }

  private onCriteriaChanged(): void {
    this.refresh();
    this.selectionChanged.emit();
  }

  private isListed({ name, command, cwd, client, state }: Terminal): boolean {
    return (
      (state === 'running' || this.options.current.showEnded) &&
      [name, command, cwd, client].some((text) => text?.toLowerCase().includes(this.filter))
    );
  }

  private onClick({ target }: MouseEvent): void {
    const id = this.rows.keyAt(target);
    if (id && !(target as Element).closest('button')) {
      this.actions.execute(CommandIDs.open, id);
    }
  }

  /** The menu key and Shift-F10 come here too, aimed at the list as a whole. */
  private onContextMenu(event: MouseEvent): void {
    const clicked = this.rows.keyAt(event.target);
    const id = clicked ?? this.selected?.id;
    const row = this.rows.nodeOf(id)?.getBoundingClientRect();
    if (id && row) {
      event.preventDefault();
      event.stopPropagation();
      this.select(id);
      const [x, y] = clicked ? [event.clientX, event.clientY] : [row.left, row.bottom];
      this.actions.showMenu(id, x, y);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const command = KEY_COMMANDS[event.key];
    if (command !== undefined && this.selected) {
      event.preventDefault();
      this.actions.execute(command, this.selected.id);
      this.rows.reveal();
    }
  }
}
