/** A terminal as a Lumino widget, for a tab or the grid: the view, its blocks and its controls. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Signal } from '@lumino/signaling';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { Command } from '../api/generated';
import { repeatable } from '../clicks';
import { element, icon, toolButton } from '../dom';
import { reportFailure } from '../failures';
import { ptyIcon } from '../icons';
import { percent } from '../jobs/wording';
import { FileLinks } from '../links/links';
import type { IPtyService } from '../service';
import type { Connection } from '../stream/stream';
import type { Emulator } from '../view/emulator';
import { IS_MAC } from '../view/keys';
import { TerminalView } from '../view/view';
import { AccessSwitch } from './access';
import { BlockActions } from './actions';
import { Blocks } from './blocks';
import { CommandMarks } from './marks';

/** A snapshot has about 2,000 lines, and few commands take less than two. */
const MOST_MARKS = 1000;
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
  private blocks: Blocks | null = null;
  private isDeleted = false;
  private progress: number | null = null;

  constructor(
    private readonly app: JupyterFrontEnd,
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
    void this.view.emulator.then((emulator) => this.addBlocks(emulator));
    this.buildNode();
    this.title.icon = ptyIcon;
    this.title.label = 'Terminal';
    model.terminalsChanged.connect(() => this.showTerminal(), this);
    this.showTerminal();
  }

  /** The one jumped to, or else the latest. */
  get command(): Command | null {
    const block = this.blocks?.current;
    return block ? { ...block.command, terminal: this.terminalId } : null;
  }

  find(): void {
    this.view.find();
  }

  jump(direction: 'previous' | 'next'): void {
    this.blocks?.jump(direction);
  }

  override dispose(): void {
    if (!this.isDisposed) {
      this.marks?.clear();
      this.blocks?.dispose();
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

  private addBlocks({ xterm }: Emulator): void {
    const { app, model, terminalId } = this;
    const marks = new CommandMarks(
      xterm,
      (signal) => this.listCommands(signal),
      () => this.blocks?.update(),
    );
    const links = new FileLinks(app, xterm, (row) => {
      const block = marks.blocks().find(({ top, end }) => top <= row && row < end);
      const ran = xterm.buffer.active.type === 'normal' ? block?.command : undefined;
      return (ran ?? model.terminals.get(terminalId))?.cwd ?? '/';
    });
    const actions = new BlockActions(app.commands, terminalId, xterm, links);
    this.marks = marks;
    this.blocks = new Blocks(xterm, this.view.viewportNode, marks, actions);
  }

  private async listCommands(signal: AbortSignal): Promise<Command[]> {
    const query = { terminal: this.terminalId, limit: MOST_MARKS };
    return (await this.model.call('list_commands', query, signal)).commands;
  }

  private onKey(event: KeyboardEvent): void {
    const direction = JUMPS[event.key];
    const isJump = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
    if (direction && isJump && this.blocks?.canJump) {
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
    this.blocks?.update();
    this.restartButton.hidden = !terminal || terminal.state === 'running';
    if (terminal) {
      const done = this.progress === null || !terminal.busy ? '' : `${percent(this.progress)} `;
      const { name, sandbox, cwd } = terminal;
      this.title.label = done + name + (sandbox ? ` (${sandbox})` : '');
      this.title.caption = `${name}${sandbox ? `, in the sandbox ${sandbox}` : ''}\n${cwd}`;
    } else if (this.isDeleted) {
      // Not before the model knows too, or what this pane uncovers might ask for the terminal.
      this.gone.emit();
    }
  }
}
