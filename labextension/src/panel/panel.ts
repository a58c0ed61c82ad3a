/** The side panel: its home, the pages that plugins add, the menu of those, and the counts. */

import { caretDownIcon, MenuSvg } from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import { Signal } from '@lumino/signaling';
import { Panel, Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { repeatable } from '../clicks';
import { element } from '../dom';
import { ptyIcon } from '../icons';
import type { Options } from '../options';
import { Home } from './home';
import { Page } from './page';
import type { IPage } from './page';
import { picture, quietButton } from './parts';

/** In groups: a command's id, or else the name of a page. */
const MENU = [
  [CommandIDs.createWithOptions, CommandIDs.import],
  [CommandIDs.history, CommandIDs.grid],
  ['workspaces', 'sandboxes', 'checkpoints'],
  ['watches', 'notifiers', 'inspector'],
  [CommandIDs.connectAgent, 'tokens'],
];
const HOST_AWAY =
  'The terminal host or the Jupyter server is away. Jobs usually run on, and this list may be ' +
  'out of date. Reconnecting…';
export const MOST_COUNTED = 99;

export class TerminalPanel extends Panel {
  readonly home: Home;
  readonly pages = new Map<string, Page>();
  readonly pageAdded = new Signal<this, string>(this);
  private shown: Home | Page;
  private readonly menu: MenuSvg;
  private readonly notice = element('div', 'jp-pty-away');
  private readonly counts = element('div', 'jp-pty-counts');

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
    options: Options,
  ) {
    super();
    this.id = 'jp-pty-panel';
    this.addClass('jp-pty-panel');
    this.title.icon = ptyIcon;
    this.title.caption = 'Persistent Terminals';
    this.node.setAttribute('role', 'region');
    this.node.setAttribute('aria-label', this.title.caption);
    this.notice.setAttribute('role', 'status');
    this.menu = new MenuSvg({ commands });
    this.menu.addClass('jp-ThemedContainer');
    this.shown = this.home = new Home(model, commands, options, this.menuButton());
    this.addWidget(new Widget({ node: this.notice }));
    this.addWidget(this.home);
    this.addWidget(new Widget({ node: this.counts }));
    model.connectionChanged.connect(() => this.showConnection(), this);
    void model.ready.then(() => this.showConnection());
  }

  addPage(parts: IPage): void {
    const page = new Page(parts, this.menuButton(), () => this.turnTo(undefined));
    this.pages.set(parts.name, page);
    this.insertWidget(this.widgets.length - 1, page);
    this.pageAdded.emit(parts.name);
  }

  /** A button at the foot. The result sets its count. */
  addCount(label: string, icon: LabIcon, onClick: () => void): (count: number) => void {
    const badge = element('span', 'jp-pty-count');
    const button = quietButton([picture(icon), label, ' ', badge], onClick);
    button.dataset.counts = label;
    this.counts.append(button);
    return (count) => {
      badge.textContent = count > MOST_COUNTED ? `${MOST_COUNTED}+` : String(count || '');
    };
  }

  /** To the page of that name, or else home. */
  turnTo(name: string | undefined): void {
    this.shown.hide();
    this.shown = this.pages.get(name ?? '') ?? this.home;
    this.shown.show();
    this.shown.focus();
  }

  protected override onActivateRequest(): void {
    this.shown.focus();
  }

  private menuButton(): HTMLElement {
    const button = quietButton(['More', picture(caretDownIcon)], () => this.openMenu(button));
    button.setAttribute('aria-haspopup', 'menu');
    return repeatable(button);
  }

  /** Lumino leaves out the items of commands that are not registered. */
  private openMenu(button: HTMLElement): void {
    const { menu } = this;
    menu.clearItems();
    for (const group of MENU) {
      for (const name of group) {
        if (this.pages.has(name)) {
          menu.addItem({ command: CommandIDs.showPanel, args: { page: name } });
        } else if (this.commands.hasCommand(name)) {
          menu.addItem({ command: name });
        }
      }
      menu.addItem({ type: 'separator' });
    }
    const giveBack = () => {
      menu.aboutToClose.disconnect(giveBack);
      button.focus();
    };
    menu.aboutToClose.connect(giveBack);
    const { left, bottom } = button.getBoundingClientRect();
    menu.open(left, bottom);
  }

  private showConnection(): void {
    const { connected, refusal } = this.model;
    this.notice.textContent = connected ? '' : (refusal ?? HOST_AWAY);
    this.toggleClass('jp-pty-mod-away', !connected);
  }
}
