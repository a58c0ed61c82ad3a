/** Takes each match to where its watch says, and tells of those from while no page was open. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Notification } from '@jupyterlab/apputils';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { shorten } from '../wording';
import { isWatchEvent, listWatchEvents, WatchCommandIDs } from './types';
import type { WatchEvent } from './types';

/** More at once would bury the page. The list of matches has them all. */
const MOST_NOTICES = 5;

export class Router {
  /** One for each watch in each terminal, oldest first. */
  private readonly notices = new Map<string, { notification: string; terminal: string }>();
  private readonly storageKey: string;
  /** The time of the last event that this browser has shown. */
  private shownUntil = 0;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
  ) {
    this.storageKey = `jupyter-pty:matches-shown:${app.serviceManager.serverSettings.baseUrl}`;
  }

  start(): void {
    const { model } = this;
    this.shownUntil = Number(storage()?.getItem(this.storageKey));
    model.eventsReceived.connect((_, events) => {
      this.latest(events.filter(isWatchEvent)).forEach((event) => void this.route(event));
    });
    model.terminalsChanged.connect(() => {
      this.notices.forEach(
        ({ terminal }, key) => model.terminals.has(terminal) || this.dismiss(key),
      );
    });
    model.connectionChanged.connect(() => this.catchUp());
    this.catchUp();
  }

  private catchUp(): void {
    const since = this.shownUntil;
    if (this.model.connected) {
      listWatchEvents(this.model, { limit: 100 }).then(
        (events) => {
          this.latest(events.filter(({ time }) => time > since)).forEach((e) => this.notify(e));
        },
        // The connection has gone again, and its return asks anew.
        () => undefined,
      );
    }
  }

  /** Of those that are to be shown, each watch's last in each terminal. */
  private latest(events: WatchEvent[]): WatchEvent[] {
    if (events.length) {
      this.shownUntil = Math.max(this.shownUntil, ...events.map(({ time }) => time));
      storage()?.setItem(this.storageKey, String(this.shownUntil));
    }
    const routed = events.filter(({ route }) => route !== 'none');
    return [...new Map(routed.map((event) => [keyOf(event), event])).values()].slice(-MOST_NOTICES);
  }

  /** What its pane cannot take, such as an inspector that is in use, becomes a notification. */
  private async route(event: WatchEvent): Promise<void> {
    const args = { event: event.id, activate: false };
    const isShown =
      event.route !== 'notification' &&
      (await this.app.commands.execute(paneOf(event), args).catch(() => false)) !== false;
    if (!isShown) {
      this.notify(event);
    }
  }

  private notify(event: WatchEvent): void {
    const terminal = this.model.find(event.terminal);
    if (!terminal) {
      return;
    }
    const key = keyOf(event);
    this.dismiss(key);
    [...this.notices.keys()].slice(0, 1 - MOST_NOTICES).forEach((old) => this.dismiss(old));
    const show =
      event.route === 'notification'
        ? () => this.run(CommandIDs.openTranscript, { terminal: terminal.id, line: event.line })
        : () => this.run(paneOf(event), { event: event.id });
    const what = event.action === 'captured' ? `captured ${event.text}` : shorten(event.text, 70);
    const notification = Notification.warning(
      `${shorten(event.label, 30)} in ${shorten(terminal.name, 30)}: ${what}`,
      {
        autoClose: false,
        actions: [
          { label: 'Show', displayType: 'accent', callback: show },
          {
            label: 'All matches',
            callback: () => this.run(WatchCommandIDs.matches, { watch: event.watch }),
          },
        ],
      },
    );
    this.notices.set(key, { notification, terminal: terminal.id });
  }

  private run(command: string, args: Record<string, string | number>): void {
    this.app.commands.execute(command, args).catch(reportFailure);
  }

  private dismiss(key: string): void {
    const notice = this.notices.get(key);
    if (notice) {
      this.notices.delete(key);
      Notification.dismiss(notice.notification);
    }
  }
}

function keyOf({ watch, terminal }: WatchEvent): string {
  return `${watch} ${terminal}`;
}

function paneOf({ route }: WatchEvent): string {
  return route === 'viewer' ? WatchCommandIDs.viewCapture : CommandIDs.inspect;
}

/** A browser that blocks storage throws at the very mention of it. */
function storage(): Storage | null {
  try {
    return window.localStorage;
  } catch {
    return null;
  }
}
