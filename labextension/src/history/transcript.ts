/** One terminal's whole transcript, with the way back to its shell. */

import { fileIcon, historyIcon, searchIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import { Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal } from '../api/generated';
import { element } from '../dom';
import { iconButton, textButton, textField } from '../lists/controls';
import { counted } from '../lists/format';
import { messageOf } from '../wording';
import { echoLine, Heading } from './heading';
import { Pages } from './pages';
import { Scroller } from './scroller';
import { readSelections } from './selection';

/** Milliseconds between readings of a terminal that prints without pause. */
const FOLLOW_PAUSE = 250;

type Place = { line: number } | { command: number };

export class Transcript extends Widget {
  private readonly pages: Pages;
  private readonly scroller: Scroller;
  private readonly heading: Heading;
  private readonly summary = element('span', 'jp-pty-transcript-summary');
  private readonly problem = element('div', 'jp-pty-transcript-problem');
  private readonly open = textButton('Open Terminal', () => void this.run(CommandIDs.open));
  private readonly restart = textButton('Restart', () => void this.run(CommandIDs.restart));
  private following = new AbortController();
  private pending: Place | null = null;

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
    private terminal: Terminal,
  ) {
    super();
    this.id = `pty-transcript-${terminal.id}`;
    this.addClass('jp-pty-transcript');
    Object.assign(this.title, { icon: fileIcon, closable: true });
    this.pages = new Pages(model, terminal.id, {
      loaded: () => this.scroller.redraw(),
      failed: (error) => (this.problem.textContent = messageOf(error)),
    });
    this.heading = new Heading(model, commands, terminal.id, (line) => this.scroller.goTo(line));
    this.scroller = new Scroller(this.pages, (rows) => this.markCommands(rows));
    this.scroller.node.addEventListener('keydown', (event) => this.onKey(event), true);
    readSelections(model, terminal.id, this.scroller);
    this.problem.setAttribute('role', 'alert');
    this.node.append(this.createBar(), this.problem, this.heading.node, this.scroller.node);
    this.describe();
    model.terminalsChanged.connect(() => this.onTerminalsChanged(), this);
    model.connectionChanged.connect(() => this.follow(), this);
  }

  get terminalId(): string {
    return this.terminal.id;
  }

  /** The place may be newer than what is known here, so that is read first. */
  goTo(place: Place): void {
    this.pending = place;
    this.follow();
  }

  override dispose(): void {
    this.onAfterHide();
    super.dispose();
  }

  protected override onActivateRequest(): void {
    this.scroller.node.focus();
  }

  protected override onAfterAttach(): void {
    this.follow();
  }

  protected override onAfterShow(): void {
    this.follow();
  }

  protected override onAfterHide(): void {
    this.following.abort();
    this.pages.abort();
  }

  protected override onResize(): void {
    this.scroller.update();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }

  private createBar(): HTMLElement {
    const line = textField('Go to line');
    line.inputMode = 'numeric';
    line.addEventListener('keydown', ({ key }) => {
      const digits = line.value.replace(/[\s,_]/g, '');
      if (key === 'Enter' && /^\d+$/.test(digits)) {
        this.goTo({ line: Number(digits) });
        this.activate();
      }
    });
    return element(
      'div',
      'jp-pty-filters',
      this.summary,
      this.restart,
      this.open,
      line,
      iconButton('Search this terminal', searchIcon, () => void this.run(CommandIDs.search)),
      iconButton('List its commands', historyIcon, () => void this.run(CommandIDs.history)),
    );
  }

  private markCommands(rows: ReadonlyMap<number, HTMLElement>): void {
    for (const command of this.heading.enteredOn(
      Math.min(...rows.keys()),
      Math.max(...rows.keys()),
    )) {
      rows.get(echoLine(command))?.setAttribute('data-entered', command.exit_code ? 'failed' : '');
    }
    this.heading.showLine(this.scroller.place);
  }

  /** The keys that go from command to command in a tab. */
  private onKey(event: KeyboardEvent): void {
    if ((event.ctrlKey || event.metaKey) && ['ArrowUp', 'ArrowDown'].includes(event.key)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      const { heading, scroller } = this;
      const command =
        event.key === 'ArrowUp'
          ? heading.enteredOn(1, scroller.place - 1).at(0)
          : heading.enteredOn(scroller.place + 1, Infinity).at(-1);
      if (command) {
        scroller.goTo(echoLine(command));
      }
    }
  }

  private run(command: string): Promise<unknown> {
    return this.commands.execute(command, { terminal: this.terminal.id });
  }

  private onTerminalsChanged(): void {
    const terminal = this.model.terminals.get(this.terminal.id);
    if (!terminal) {
      this.dispose();
    } else if (terminal !== this.terminal) {
      this.terminal = terminal;
      this.describe();
      this.follow();
    }
  }

  private describe(): void {
    const { name, state, exit_code: code, lines } = this.terminal;
    const ending = code === null ? '' : code < 0 ? ` by signal ${-code}` : ` with code ${code}`;
    const states = { running: 'Running', exited: `Ended${ending}`, lost: 'Its shell was lost' };
    this.title.label = name;
    this.title.caption = `Transcript of ${name}`;
    this.summary.textContent = `${states[state]} · ${counted(this.pages.total || lines, 'line')}`;
    this.open.hidden = state !== 'running';
    this.restart.hidden = state === 'running';
  }

  private follow(): void {
    this.following.abort();
    const { signal } = (this.following = new AbortController());
    if (this.isVisible && this.model.terminals.has(this.terminal.id)) {
      this.readWhileBusy(signal).catch((error: unknown) => {
        if (!signal.aborted) {
          this.problem.textContent = messageOf(error);
        }
      });
    }
  }

  private showPending(): void {
    const { pending } = this;
    const command = pending && 'command' in pending ? this.heading.find(pending.command) : null;
    this.pending = null;
    if (command) {
      this.scroller.goTo(echoLine(command));
    } else if (pending && 'line' in pending) {
      this.scroller.goTo(pending.line);
    } else {
      this.scroller.update();
    }
  }

  /** The feed tells of a command's start and end, but not of its output: a wait does that. */
  private async readWhileBusy(signal: AbortSignal): Promise<void> {
    await this.heading.refresh(signal);
    for (;;) {
      await this.pages.refresh(signal);
      this.problem.textContent = '';
      this.describe();
      this.showPending();
      if (!this.terminal.busy) {
        return;
      }
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_PAUSE));
      const place = { terminal: this.terminal.id, since: this.pages.settled };
      await this.model.call('wait_for_output', { ...place, until: 'output', max_chars: 1 }, signal);
    }
  }
}
