/** The list of terminals, which the page already holds. */

import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { Terminal } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { List } from '../lists/list';
import { Listbox } from '../lists/rows';
import type { Options } from '../options';
import { TerminalMenu } from './menu';
import { quietButton } from './parts';
import { terminalRow } from './row';
import type { IRowActions } from './row';

const WELCOME =
  'No terminals yet. Those that you, your notebooks and your agents start are listed here, ' +
  'and keep running when Jupyter stops.';
const NO_MATCH = 'No terminal matches.';
const ALL_HIDDEN = 'Every terminal has ended, and the settings hide those.';
const KEY_COMMANDS: Partial<Record<string, string>> = {
  Enter: CommandIDs.open,
  F2: CommandIDs.rename,
  Delete: CommandIDs.delete,
};
/** Each takes its row away, and gives true unless the person thinks better of it. */
const ENDINGS: string[] = [CommandIDs.kill, CommandIDs.delete];

export class TerminalList extends List<Listbox> {
  private selectedId: string | null = null;
  private filter = '';
  /** The terminal that the person is ending from this list, as it was, and its place. */
  private leaving: { terminal: Terminal; index: number } | null = null;
  /** While it holds still: the ids in their order on the page, with those that have gone since. */
  private held: string[] | null = null;
  private readonly connect: HTMLElement;
  private readonly actions: IRowActions;

  constructor(
    model: IPtyModel,
    commands: CommandRegistry,
    private readonly options: Options,
  ) {
    const [box, status] = [element('div', 'jp-pty-items'), element('p')];
    super(model, new Listbox(box, 'Terminals', (id) => this.select(id)), status);
    const menu = new TerminalMenu(commands, () => this.focus());
    this.actions = {
      execute: (command, terminal) => void commands.execute(command, { terminal }),
      showMenu: (id, x, y) => menu.open(id, x, y),
    };
    this.connect = quietButton(['Connect an Agent…'], () => {
      void commands.execute(CommandIDs.connectAgent);
    });
    this.addClass('jp-pty-section');
    this.node.append(box, element('div', 'jp-pty-vacant', status, this.connect));
    box.addEventListener('click', (event) => this.onClick(event));
    box.addEventListener('contextmenu', (event) => this.onContextMenu(event));
    box.addEventListener('keydown', (event) => this.onKey(event));
    box.addEventListener('focus', () => this.select(this.selected?.id ?? this.rows.keys[0]));
    commands.commandExecuted.connect((_, executed) => void this.onExecuted(executed), this);
    model.terminalsChanged.connect(() => this.refresh(), this);
    model.connectionChanged.connect(() => this.refresh(), this);
    options.changed.connect(() => this.refresh(), this);
  }

  /** None while the list leaves it out, so that nothing acts on a terminal unseen. */
  get selected(): Terminal | undefined {
    const terminal = this.model.terminals.get(this.selectedId ?? '');
    return terminal && this.isListed(terminal) ? terminal : undefined;
  }

  select(terminalId: string | undefined): void {
    if (terminalId !== undefined) {
      this.selectedId = terminalId;
      this.rows.setCurrent(terminalId);
    }
  }

  setFilter(text: string): void {
    this.filter = text.toLowerCase();
    this.refresh();
  }

  /** While it does, each row keeps its place. New ones come last, and one that goes leaves a gap. */
  holdStill(holds: boolean): void {
    this.held = holds ? this.rows.keys : null;
    this.refresh();
  }

  /** False if it has no row in sight. */
  focus(): boolean {
    this.load();
    this.rows.node.focus();
    this.rows.reveal();
    return document.activeElement === this.rows.node;
  }

  /** Live ones first, then the newest. Sorting by activity would move rows all the time. */
  protected load(): void {
    const { terminals, connected } = this.model;
    const rank = ({ state }: Terminal) => Number(state !== 'running');
    const sorted = [...terminals.values()]
      .filter((terminal) => this.isListed(terminal))
      .sort((one, other) => rank(one) - rank(other) || other.created - one.created)
      .map((terminal) => terminalRow(terminal, this.actions));
    // What the person has ended makes way, as they expect.
    const vacated = this.takeVacatedPlace();
    const before = vacated === null ? (this.held ?? []) : [];
    const order = [...new Set([...before, ...sorted.map(({ key }) => key)])];
    const byKey = new Map(sorted.map((row) => [row.key, row]));
    const rows = order.flatMap((key) => byKey.get(key) ?? []);
    this.held &&= order;
    const whyNone = !terminals.size ? WELCOME : this.filter ? NO_MATCH : ALL_HIDDEN;
    this.present(rows, rows.length || !connected ? '' : whyNone);
    this.rows.node.hidden = rows.length === 0;
    this.connect.hidden = terminals.size > 0;
    this.leaveGaps(order);
    if (vacated !== null) {
      this.rows.moveTo(vacated);
      if (this.rows.node.hidden) {
        this.rows.leaveUpwards?.();
      }
    }
  }

  private leaveGaps(order: string[]): void {
    let gaps = 0;
    for (const node of order.map((key) => this.rows.nodeOf(key))) {
      node?.style.setProperty('--pty-gaps', String(gaps));
      gaps = node ? 0 : gaps + 1;
    }
  }

  private async onExecuted({ id, args, result }: CommandRegistry.ICommandExecutedArgs) {
    const terminal = this.model.terminals.get(args.terminal as string);
    if (terminal && ENDINGS.includes(id) && this.node.contains(document.activeElement)) {
      const leaving = (this.leaving = { terminal, index: this.rows.keys.indexOf(terminal.id) });
      if (!(await result) && this.leaving === leaving) {
        this.leaving = null;
      }
    }
  }

  /** Once the row has gone or moved down, its place, where the next is to be selected. */
  private takeVacatedPlace(): number | null {
    const { leaving } = this;
    if (
      !leaving ||
      this.model.terminals.get(leaving.terminal.id)?.state === leaving.terminal.state
    ) {
      return null;
    }
    this.leaving = null;
    return leaving.index;
  }

  private isListed({ name, command, cwd, client, workspace, sandbox, state }: Terminal): boolean {
    const texts = [name, command, cwd, client, workspace, sandbox];
    return (
      (state === 'running' || this.options.current.showEnded) &&
      texts.some((text) => text?.toLowerCase().includes(this.filter))
    );
  }

  private onClick({ target }: MouseEvent): void {
    const id = this.rows.keyAt(target);
    if (id && !(target as Element).closest('.jp-pty-action')) {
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
