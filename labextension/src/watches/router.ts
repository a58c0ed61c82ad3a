/** Takes each match to the pane that its watch names. An alert that no pane shows is announced. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Alert, Route } from '../api/generated';
import { reportFailure } from '../failures';
import { AlertNotices } from './alerts';
import type { IAlertPlaces } from './alerts';
import { isWatchEvent, listWatchEvents, WatchCommandIDs } from './events';
import type { WatchEvent } from './events';

const PANES: Partial<Record<Route, string>> = {
  viewer: WatchCommandIDs.viewCapture,
  inspector: CommandIDs.inspect,
};
/** More at once would bury the page. */
const MOST_PANES = 5;
/** How long a pane has to take a new alert: enough for a capture that ends at a pause. */
const GRACE_MS = 3000;

export class Router implements IAlertPlaces {
  readonly notices: AlertNotices;
  /** For each pane, the watch and terminal whose match it shows, until the person turns to it. */
  private readonly panes = new Map<Widget, string | null>();
  /** By an alert's id, whether its pane has had its time. */
  private readonly isOverdue = new Map<string, boolean>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
  ) {
    this.notices = new AlertNotices(model, this);
  }

  start(): void {
    this.model.eventsReceived.connect((_, events) => {
      const routed = events.filter(isWatchEvent).filter(({ route }) => route in PANES);
      const latest = [...new Map(routed.map((event) => [keyOf(event), event])).values()];
      latest.slice(-MOST_PANES).forEach((event) => void this.route(event));
    });
    this.notices.start();
  }

  isInPane(alert: Alert): boolean {
    if (!(alert.route in PANES)) {
      return false;
    }
    if (!this.isOverdue.has(alert.id)) {
      this.isOverdue.set(alert.id, false);
      window.setTimeout(() => {
        this.isOverdue.set(alert.id, true);
        this.notices.update();
      }, GRACE_MS);
    }
    const isShown = [...this.panes].some(([pane, key]) => key === keyOf(alert) && pane.isVisible);
    return isShown || !this.isOverdue.get(alert.id);
  }

  show(alert: Alert): void {
    this.open(alert).catch(reportFailure);
  }

  listMatches(watch: string): void {
    this.app.commands.execute(WatchCommandIDs.matches, { watch }).catch(reportFailure);
  }

  listAlerts(): void {
    void this.app.commands.execute(CommandIDs.showPanel, { page: 'alerts' });
  }

  /** In its pane, or in the transcript if the match has no event any more, or no capture yet. */
  private async open({ route, watch, terminal, line }: Alert): Promise<void> {
    const pane = PANES[route];
    const events = pane ? await listWatchEvents(this.model, { watch, terminal, limit: 1000 }) : [];
    const event = events.find((each) => each.line === line && each.route === route);
    await (pane && event
      ? this.app.commands.execute(pane, { event: event.id })
      : this.app.commands.execute(CommandIDs.openTranscript, { terminal, line }));
  }

  /** A pane may refuse, as an inspector does that is in use. */
  private async route(event: WatchEvent): Promise<void> {
    const args = { event: event.id, activate: false };
    const command = PANES[event.route] ?? '';
    const pane: unknown = await this.app.commands.execute(command, args).catch(() => null);
    if (pane instanceof Widget) {
      if (!this.panes.has(pane)) {
        pane.node.addEventListener('pointerdown', () => this.markRead(pane));
        pane.node.addEventListener('keydown', () => this.markRead(pane));
        pane.disposed.connect(() => {
          this.markRead(pane);
          this.panes.delete(pane);
        });
      }
      this.panes.set(pane, keyOf(event));
      this.notices.update();
    }
  }

  private markRead(pane: Widget): void {
    const key = this.panes.get(pane);
    this.panes.set(pane, null);
    this.notices.markRead(this.model.alerts.filter((alert) => keyOf(alert) === key));
  }
}

function keyOf({ watch, terminal }: Pick<Alert, 'watch' | 'terminal'>): string {
  return `${watch} ${terminal}`;
}
