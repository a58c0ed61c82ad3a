/** Calls the person when a sandbox needs a new login, and opens the terminal in which it asks. */

import { Notification } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { shorten } from '../wording';

export class Logins {
  /** By sandbox. One that the person has closed stays here, so that it does not come back. */
  private readonly notifications = new Map<string, string>();
  /** The ids of the logins' terminals that this page has opened. */
  private readonly opened = new Set<string>();

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {}

  start(): void {
    this.model.terminalsChanged.connect(() => this.update());
    this.update();
  }

  async logIn(sandbox: string): Promise<void> {
    const { terminal } = await this.model.call('reconnect_sandbox', { name: sandbox });
    if (terminal !== null) {
      const { id } = await this.model.call('terminal_status', { terminal });
      this.opened.add(id);
      await this.commands.execute(CommandIDs.open, { terminal: id });
    }
  }

  private update(): void {
    const waiting = new Set<string>();
    for (const { id, sandbox, needs_login, exit_code } of this.model.terminals.values()) {
      if (needs_login && sandbox !== null) {
        waiting.add(sandbox);
      }
      // That closes its tab. One that has failed stays, since it shows why.
      if (exit_code === 0 && this.opened.delete(id)) {
        this.model.call('delete_terminal', { terminal: id }).catch(() => undefined);
      }
    }
    for (const [sandbox, notification] of this.notifications) {
      if (!waiting.delete(sandbox)) {
        this.notifications.delete(sandbox);
        Notification.dismiss(notification);
      }
    }
    waiting.forEach((sandbox) => this.notifications.set(sandbox, this.notify(sandbox)));
  }

  private notify(sandbox: string): string {
    const callback = (event: MouseEvent) => {
      event.preventDefault(); // It stays until a login succeeds.
      this.logIn(sandbox).catch(reportFailure);
    };
    return Notification.warning(
      `The sandbox “${shorten(sandbox, 40)}” is cut off until you log in again. Its jobs run on.`,
      { autoClose: false, actions: [{ label: 'Log in', displayType: 'accent', callback }] },
    );
  }
}
