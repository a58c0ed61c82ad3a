/** Calls the person when a password is wanted, or when a long command ends out of sight. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';
import type { Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Event, Terminal } from '../api/generated';
import { isDrawn } from '../notices';
import type { Options } from '../options';
import { describeEnd, describeSender, shorten } from '../wording';

const SHOWN_MS = 10_000;

export class Notifier {
  /** By the id of the command that asks. */
  private readonly prompts = new Map<number | null, { terminalId: string; notification: string }>();
  /** One for each terminal, so that a night of an agent's work does not bury the page. */
  private readonly endings = new Map<string, string>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly options: Options,
  ) {}

  start(): void {
    const { model } = this;
    model.eventsReceived.connect((_, events) => events.forEach((event) => this.onEvent(event)));
    model.terminalsChanged.connect(() =>
      this.dismissPrompts((commandId, id) => !isRunning(model.terminals.get(id), commandId)),
    );
    model.connectionChanged.connect(() => this.catchUp());
    this.catchUp();
  }

  /** A prompt may have come up before the page was opened. */
  private catchUp(): void {
    const { model } = this;
    const busy = [...model.terminals.values()].filter(({ busy }) => busy && model.connected);
    for (const { id } of busy) {
      model.call('list_events', { terminal: id, kind: 'input', limit: 1 }).then(
        ({ events }) => events.forEach((event) => this.onEvent(event)),
        // The connection has gone again, and its return asks anew.
        () => undefined,
      );
    }
  }

  private onEvent(event: Event): void {
    const terminal = event.terminal === null ? undefined : this.model.find(event.terminal);
    if (!terminal) {
      return;
    }
    if (event.kind === 'input' && event.action === 'password') {
      this.onPasswordPrompt(event, terminal);
    } else if (event.kind === 'input' && event.source !== 'agent') {
      this.dismissPrompts((_, terminalId) => terminalId === terminal.id);
    } else if (event.kind === 'command' && event.action === 'finished') {
      this.onFinished(event, terminal);
    }
  }

  private onPasswordPrompt(event: Event, terminal: Terminal): void {
    const { command_id } = event;
    if (!this.options.current.notifyOfPasswords || !isRunning(terminal, command_id)) {
      return;
    }
    this.dismissPrompts((commandId) => commandId === command_id);
    const sender = shorten(describeSender(event), 24);
    const notification = Notification.warning(
      `${sender} needs a password in ${shorten(terminal.name, 30)}: ${shorten(event.text, 50)}`,
      { autoClose: false, actions: [this.opener(terminal)] },
    );
    this.prompts.set(command_id, { terminalId: terminal.id, notification });
  }

  private onFinished(event: Event, terminal: Terminal): void {
    const { notifyOfLongCommands, longCommandSeconds } = this.options.current;
    const isLong = (event.duration ?? 0) >= longCommandSeconds;
    if (notifyOfLongCommands && isLong && !this.isInSight(event, terminal)) {
      const earlier = this.endings.get(terminal.id);
      if (earlier !== undefined) {
        Notification.dismiss(earlier);
      }
      const notification = Notification.emit(
        `${describeEnd(event)} in ${shorten(terminal.name, 30)}: ${shorten(event.text, 50)}`,
        event.exit_code === 0 ? 'success' : 'error',
        // With the page hidden, nobody would see it come and go.
        { autoClose: document.hidden ? false : SHOWN_MS, actions: [this.opener(terminal)] },
      );
      this.endings.set(terminal.id, notification);
    }
  }

  private isInSight({ source, client }: Event, terminal: Terminal): boolean {
    const shown = [...this.app.shell.widgets('main')].filter(({ isVisible }) => isVisible);
    // A cell's view goes with its command, so its notebook stands for it.
    const isOwnNotebook =
      source === 'notebook' && shown.some(({ title }) => title.label === client);
    const isStockTab = terminal.viewers > 0 && shown.some((tab) => isStockTabOf(terminal, tab));
    const views = document.querySelectorAll(`.jp-pty-view[data-terminal="${terminal.id}"]`);
    const hasView = [...views].some(isDrawn);
    return !document.hidden && (hasView || isOwnNotebook || isStockTab);
  }

  private opener({ id }: Terminal): Notification.IAction {
    return {
      label: 'Open terminal',
      displayType: 'accent',
      callback: () => void this.app.commands.execute(CommandIDs.open, { terminal: id }),
    };
  }

  private dismissPrompts(isOver: (commandId: number | null, terminalId: string) => boolean): void {
    for (const [commandId, { terminalId, notification }] of this.prompts) {
      if (isOver(commandId, terminalId)) {
        this.prompts.delete(commandId);
        Notification.dismiss(notification);
      }
    }
  }
}

/** A terminal's `stock` is the name that Lab knows it by, and then `@` and the server. */
function isStockTabOf({ stock }: Terminal, tab: Widget): boolean {
  const { content } = tab as { content?: { session?: { name?: string } } };
  return stock !== null && stock.replace(/@\w+$/, '') === content?.session?.name;
}

function isRunning(terminal: Terminal | undefined, commandId: number | null): boolean {
  return terminal?.busy === true && terminal.command_id === commandId;
}
