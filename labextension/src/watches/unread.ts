/** The panel's page of unread alerts, and their count at its foot and on its tab. */

import { bellIcon, checkIcon } from '@jupyterlab/ui-components';

import type { Alert } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { clock, counted } from '../lists/format';
import type { Row } from '../lists/rows';
import type { TerminalPanel } from '../panel/panel';
import { item, Section } from '../panel/section';
import type { Router } from './router';

const NONE =
  'No unread alerts. When a terminal prints a line that a watch is looking for, it stays here ' +
  'until you have seen it. More ▸ Watches says what to look for.';

export function addAlerts(panel: TerminalPanel, model: IPtyModel, router: Router): void {
  panel.addPage({
    name: 'alerts',
    label: 'Alerts',
    icon: bellIcon,
    list: new AlertList(model, router),
    action: ['Mark All as Read', () => router.notices.markRead([...model.alerts])],
    startsInList: true,
  });
  const setCount = panel.addCount('Alerts', bellIcon, () => panel.turnTo('alerts'));
  const count = () => {
    setCount(model.alerts.length);
    panel.title.className = model.alerts.length ? 'jp-pty-mod-alerted' : '';
  };
  model.alertsChanged.connect(count);
  count();
}

class AlertList extends Section {
  constructor(
    model: IPtyModel,
    private readonly router: Router,
  ) {
    super(model, 'alerts', 'jp-pty-alert-list');
    model.alertsChanged.connect(() => this.refresh(), this);
  }

  override focus(): void {
    this.load();
    super.focus();
  }

  protected load(): void {
    const rows = this.model.alerts.map((alert) => this.row(alert)).reverse();
    this.present(rows, rows.length ? '' : NONE);
  }

  private row(alert: Alert): Row {
    const { id, label, terminal, text, time, count, estimated } = alert;
    const matches = `${estimated ? 'about ' : ''}${counted(count, 'match', 'matches')}`;
    const markRead = () => this.router.notices.markRead([alert]);
    return item(id, {
      version: JSON.stringify(alert),
      name: label,
      note: count > 1 ? matches : clock(time),
      place: [terminal, element('code', '', text)],
      tooltip: `Show the first match\n${text}`,
      open: () => {
        this.router.show(alert);
        markRead();
      },
      actions: [[`Mark ${label} in ${terminal} as read`, checkIcon, markRead]],
    });
  }
}
