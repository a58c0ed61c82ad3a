/** Opens the grid's one tab: when asked, and when someone else puts something there to see. */

import type { ILayoutRestorer, JupyterFrontEnd } from '@jupyterlab/application';
import { MainAreaWidget, WidgetTracker } from '@jupyterlab/apputils';
import type { IStateDB } from '@jupyterlab/statedb';
import { JSONExt } from '@lumino/coreutils';
import type { JSONObject } from '@lumino/coreutils';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Panes } from '../api/generated';
import { reveal } from '../lists/place';
import type { PaneContents } from './contents';
import { gridIcon } from './icon';
import { fillToolbar } from './toolbar';
import { GridView } from './view';

const ID = 'pty-grid';
const SEEN_KEY = 'pty-grid-seen:panes';

/** What this workspace has shown of the grid, so that a tab that was closed stays closed. */
interface Seen extends JSONObject {
  panes: string[];
  focused: string | null;
}

export class GridTab {
  private readonly tracker = new WidgetTracker<MainAreaWidget<GridView>>({ namespace: ID });
  private tab: MainAreaWidget<GridView> | null = null;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly contents: PaneContents,
  ) {}

  /** Null unless it is open. */
  get view(): GridView | null {
    return this.tab && !this.tab.isDisposed ? this.tab.content : null;
  }

  open(): GridView {
    const tab = this.findOrCreate();
    reveal(this.app, tab);
    return tab.content;
  }

  restoreWith(restorer: ILayoutRestorer): void {
    void restorer.restore(this.tracker, { command: CommandIDs.grid, name: () => ID });
  }

  async openOnNews(state: IStateDB | null): Promise<void> {
    await this.app.restored;
    let seen = ((await state?.fetch(SEEN_KEY)) ?? { panes: [], focused: null }) as Seen;
    const look = (grid: Panes) => {
      const now = summarise(grid);
      if (grid.revision < 0 || JSONExt.deepEqual(now, seen)) {
        return;
      }
      const added = now.panes.some((pane) => !seen.panes.includes(pane));
      const refocused = now.panes.length === seen.panes.length && now.focused !== seen.focused;
      seen = now;
      void state?.save(SEEN_KEY, now);
      if (added || refocused) {
        this.bringUp();
      }
    };
    this.model.panesChanged.connect((_, grid) => look(grid));
    look(this.model.panes);
  }

  /** It never covers what the person is typing in. */
  private bringUp(): void {
    const tab = this.findOrCreate();
    if (tab.isVisible) {
      return;
    }
    if (!document.activeElement?.matches('input, textarea, [contenteditable="true"]')) {
      tab.content.leaveKeyboard = true;
      reveal(this.app, tab);
    } else if (!tab.parent) {
      this.app.shell.add(tab, 'main', { mode: 'split-right', activate: false });
    }
  }

  private findOrCreate(): MainAreaWidget<GridView> {
    if (!this.tab || this.tab.isDisposed) {
      const tab = new MainAreaWidget({ content: new GridView(this.model, this.contents) });
      tab.id = ID;
      Object.assign(tab.title, { label: 'Terminal Grid', icon: gridIcon, closable: true });
      fillToolbar(tab.toolbar, this.app.commands, this.model);
      void this.tracker.add(tab);
      this.tab = tab;
    }
    return this.tab;
  }
}

function summarise({ panes, focused }: Panes): Seen {
  return {
    panes: panes.map(({ id, line }) => `${id}:${line ?? ''}`).sort(),
    focused,
  };
}
