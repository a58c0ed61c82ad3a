/** The host's unread alerts, as notifications. Removing one tells the host that it has been read. */

import { Notification } from '@jupyterlab/apputils';

import { PtyError } from '../api/model';
import type { IPtyModel } from '../api/model';
import type { Alert } from '../api/generated';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';
import { shorten } from '../wording';

/** More at once would bury the page. One further notification counts the rest. */
const MOST_NOTICES = 2;
const REST = 'rest';
/** Lab cuts a message there. */
const LONGEST_MESSAGE = 140;
/** Lab loses a change to a notification that it has yet to draw. */
const PAUSE_MS = 1000;

interface IContent {
  message: string;
  actions: Notification.IAction[];
  alerts: Alert[];
}

export interface IAlertPlaces {
  /** Whether it needs no notification now, since a pane shows it or is about to. */
  isInPane(alert: Alert): boolean;
  show(alert: Alert): void;
  listMatches(watch: string): void;
  listAlerts(): void;
}

export class AlertNotices {
  /** By the alert's id, or `REST`. */
  private readonly notices = new Map<string, IContent & { notification: string }>();
  /** The ids of those that the host has yet to hear have been read. */
  private readonly read = new Set<string>();
  private pause: number | undefined;
  private isStale = false;

  constructor(
    private readonly model: IPtyModel,
    private readonly places: IAlertPlaces,
  ) {}

  start(): void {
    this.model.alertsChanged.connect(() => this.update());
    Notification.manager.changed.connect((_, { type, notification }) => {
      for (const [key, notice] of type === 'removed' ? this.notices : []) {
        if (notice.notification === notification.id) {
          this.notices.delete(key);
          this.markRead(notice.alerts);
        }
      }
    });
    this.update();
  }

  update(): void {
    this.isStale = this.pause !== undefined;
    if (!this.isStale && this.draw()) {
      this.pause = window.setTimeout(() => {
        this.pause = undefined;
        if (this.isStale) {
          this.update();
        }
      }, PAUSE_MS);
    }
  }

  markRead(alerts: Alert[]): void {
    const ids = alerts.map(({ id }) => id);
    if (!ids.length) {
      return;
    }
    ids.forEach((id) => this.read.add(id));
    this.model.call('dismiss_alerts', { ids }).catch((error: unknown) => {
      // A login that may only read puts them away in this page alone.
      if (!(error instanceof PtyError && error.code === 'forbidden')) {
        ids.forEach((id) => this.read.delete(id));
        this.update();
        reportFailure(error);
      }
    });
  }

  /** Whether it added or changed any. */
  private draw(): boolean {
    const wanted = this.wanted();
    let hasDrawn = false;
    for (const [key, { notification }] of this.notices) {
      if (!wanted.has(key)) {
        this.notices.delete(key);
        Notification.dismiss(notification);
      }
    }
    for (const [key, content] of wanted) {
      const { message, actions } = content;
      const old = this.notices.get(key);
      const id = old?.notification ?? Notification.warning(message, { autoClose: false, actions });
      if (old && old.message !== message) {
        Notification.update({ id, message, actions });
      }
      hasDrawn ||= old?.message !== message;
      this.notices.set(key, { ...content, notification: id });
    }
    return hasDrawn;
  }

  private wanted(): Map<string, IContent> {
    const unread = this.model.alerts.filter(
      (alert) => !this.read.has(alert.id) && !this.places.isInPane(alert),
    );
    const rest = unread.slice(0, -MOST_NOTICES);
    return new Map([
      ...(rest.length ? [[REST, this.summary(rest)] as const] : []),
      ...unread.slice(rest.length).map((alert) => [alert.id, this.single(alert)] as const),
    ]);
  }

  private single(alert: Alert): IContent {
    const { label, terminal, text, count, estimated, watch } = alert;
    const head = `${shorten(label, 30)} in ${shorten(terminal, 30)}: `;
    const matches = `${estimated ? 'about ' : ''}${counted(count, 'match', 'matches')}`;
    const tail = count > 1 ? `\nFirst of ${matches}` : '';
    const room = LONGEST_MESSAGE - head.length - tail.length - 1;
    const actions: Notification.IAction[] = [
      { label: 'Show', displayType: 'accent', callback: () => this.places.show(alert) },
      { label: 'All matches', callback: () => this.places.listMatches(watch) },
      DISMISS,
    ];
    return { message: head + shorten(text, room) + tail, actions, alerts: [alert] };
  }

  private summary(alerts: Alert[]): IContent {
    const list = (event: MouseEvent) => {
      event.preventDefault(); // They stay unread.
      this.places.listAlerts();
    };
    const message = counted(alerts.length, 'more unread alert');
    return { message, actions: [{ label: 'All alerts', callback: list }, DISMISS], alerts };
  }
}

/** Each button removes its notification, and this one does no more. */
const DISMISS: Notification.IAction = {
  label: 'Dismiss',
  caption: 'Mark as read',
  callback: () => undefined,
};
