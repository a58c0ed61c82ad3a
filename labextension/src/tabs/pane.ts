/** A terminal as a Lumino widget, for a tab or the grid: the view, its marks and its controls. */

import { Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { Command } from '../api/generated';
import { repeatable } from '../clicks';
import { element, icon, toolButton } from '../dom';
import { reportFailure } from '../failures';
import { ptyIcon } from '../icons';
import { percent } from '../jobs/wording';
import type { IPtyService } from '../service';
import type { Connection } from '../stream/stream';
import type { Emulator } from '../view/emulator';
import { TerminalView } from '../view/view';
import { AccessSwitch } from './access';
import { Gutter } from './gutter';
import { CommandMarks } from './marks';

/** A snapshot has about 2,000 lines, and few commands take less than two. */
const MOST_MARKS = 1000;
const IS_MAC = navigator.userAgent.includes('Mac');
const JUMP_KEY = IS_MAC ? 'Cmd' : 'Ctrl';
const JUMPS: Record<string, 'previous' | 'next'> = { ArrowUp: 'previous', ArrowDown: 'next' };

export class TerminalPane extends Widget {
  /** The terminal has been deleted, now or before the pane was made. */
  readonly gone = new Signal<this, void>(this);
  private readonly view: TerminalView;
  private readonly restartButton = element('button', 'jp-pty-restart', 'Restart');
  private readonly access = new AccessSwitch((agent_access) => {
    this.model
      .call('configure_terminal', { terminal: this.terminalId, agent_access })
      .catch(reportFailure);
  });
  private marks: CommandMarks | null = null;
  private gutter: Gutter | null = null;
  private isDeleted = false;
  private progress: number | null = null;

  constructor(
    private readonly model: IPtyModel,
    { transport }: IPtyService,
    readonly terminalId: string,
  ) {
    super();
    if (!transport) {
      throw new Error('The server does not have jupyter-pty enabled.');
    }
    this.view = new TerminalView({
      terminal: terminalId,
      transports: [transport],
      height: 'fill',
      onConnection: (connection) => this.onConnection(connection),
      onProgress: ({ progress }) => this.onProgress(progress),
      onRepainted: (line) => this.marks?.onRepainted(line),
      onCommand: (command, ended) => this.marks?.onCommand(command, ended),
    });
    void this.view.emulator.then((emulator) => this.addMarks(emulator));
    this.buildNode();
    this.title.icon = ptyIcon;
    this.title.label = 'Terminal';
    model.terminalsChanged.connect(() => this.showTerminal(), this);
    this.showTerminal();
  }

  find(): void {
    this.view.find();
  }

  jump(direction: 'previous' | 'next'): void {
    this.gutter?.jump(direction);
  }

  override dispose(): void {
    if (!this.isDisposed) {
      this.marks?.clear();
      this.gutter?.dispose();
      this.view.dispose();
      super.dispose();
    }
  }

  protected override onActivateRequest(): void {
    // xterm may not have loaded yet, and the shell makes current whichever tab has the focus.
    this.view.node.focus();
    this.view.focus();
  }

  private buildNode(): void {
    this.addClass('jp-pty-pane');
    this.node.append(this.view.node);
    this.node.addEventListener('keydown', (event) => this.onKey(event), { capture: true });
    this.restartButton.addEventListener('click', () => {
      this.model.call('restart_terminal', { terminal: this.terminalId }).catch(reportFailure);
      this.view.focus();
    });
    this.view.addTools(
      ...[
        toolButton(`Previous command (${JUMP_KEY}+Up)`, icon('previous'), () =>
          this.jump('previous'),
        ),
        toolButton(`Next command (${JUMP_KEY}+Down)`, icon('next'), () => this.jump('next')),
      ].map(repeatable),
      this.restartButton,
      this.access.node,
    );
  }

  private addMarks({ xterm }: Emulator): void {
    const marks = new CommandMarks(
      xterm,
      (signal) => this.listCommands(signal),
      () => gutter.update(),
    );
    const gutter = new Gutter(xterm, this.view.viewportNode, () => marks.all);
    this.view.node.append(gutter.node);
    this.marks = marks;
    this.gutter = gutter;
  }

  private async listCommands(signal: AbortSignal): Promise<Command[]> {
    const query = { terminal: this.terminalId, limit: MOST_MARKS };
    return (await this.model.call('list_commands', query, signal)).commands;
  }

  private onKey(event: KeyboardEvent): void {
    const direction = JUMPS[event.key];
    const isJump = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
    if (direction && isJump && this.gutter?.canJump) {
      event.preventDefault();
      event.stopPropagation();
      this.jump(direction);
    }
  }

  private onConnection(connection: Connection): void {
    const wasDeleted = connection.kind === 'ended' && connection.deleted === true;
    if (wasDeleted || (connection.kind === 'refused' && connection.code === 'not_found')) {
      this.isDeleted = true;
      this.showTerminal();
    }
  }

  private onProgress(progress: number | null): void {
    if (progress !== this.progress) {
      this.progress = progress;
      this.showTerminal();
    }
  }

  private showTerminal(): void {
    const terminal = this.model.terminals.get(this.terminalId);
    this.access.show(terminal?.agent_access);
    this.access.node.hidden = !terminal;
    this.restartButton.hidden = !terminal || terminal.state === 'running';
    if (terminal) {
      const done = this.progress === null || !terminal.busy ? '' : `${percent(this.progress)} `;
      this.title.label = done + terminal.name;
      this.title.caption = `${terminal.name}\n${terminal.cwd}`;
    } else if (this.isDeleted) {
      // Not before the model knows too, or what this pane uncovers might ask for the terminal.
      this.gone.emit();
    }
  }
}
