/** The plugin of watches. */

import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, WidgetTracker } from '@jupyterlab/apputils';
import { IEditorServices } from '@jupyterlab/codeeditor';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reveal } from '../lists/place';
import type { Surroundings } from '../lists/place';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { addWatch } from './form';
import { watchIcon } from './icon';
import { MatchList } from './matches';
import { Router } from './router';
import { WatchList } from './section';
import { addAlerts } from './unread';
import { WatchCommandIDs } from './events';
import { CaptureViewers } from './viewer';

const watches: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:watches',
  description: 'Lists the watches, and shows what they match and capture.',
  autoStart: true,
  requires: [IPtyModel, IEditorServices],
  optional: [ITerminalPanel, ICommandPalette, ILayoutRestorer],
  activate(
    app,
    model: IPtyModel,
    editors: IEditorServices,
    panel: TerminalPanel | null,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
  ) {
    if (!model.enabled) {
      return;
    }
    const { commands } = app;
    const viewers = new CaptureViewers(app, model, editors);
    commands.addCommand(CommandIDs.addWatch, {
      label: ({ isPalette }) => (isPalette ? 'Add Terminal Watch…' : 'Add Watch…'),
      icon: ({ isPalette }) => (isPalette ? undefined : watchIcon),
      isEnabled: () => model.connected,
      execute: ({ terminal }) =>
        addWatch(model, typeof terminal === 'string' ? model.find(terminal)?.id : undefined),
    });
    commands.addCommand(WatchCommandIDs.viewCapture, {
      label: 'View Capture',
      execute: ({ event, activate }) => viewers.show(Number(event), activate !== false),
    });
    addMatchesCommand({ app, model, palette, restorer });
    for (const command of [CommandIDs.addWatch, WatchCommandIDs.matches]) {
      palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
    }
    const router = new Router(app, model);
    void app.restored.then(() => router.start());
    if (panel) {
      panel.addPage({
        name: 'watches',
        label: 'Watches',
        icon: watchIcon,
        list: new WatchList(model, commands),
        action: ['Add Watch…', () => commands.execute(CommandIDs.addWatch)],
      });
      addAlerts(panel, model, router);
    }
  },
};

function addMatchesCommand({ app, model, restorer }: Surroundings): void {
  const [command, id] = [WatchCommandIDs.matches, 'pty-matches'];
  const tracker = new WidgetTracker<MatchList>({ namespace: id });
  app.commands.addCommand(command, {
    label: 'Show Watch Matches',
    execute: async ({ watch }) => {
      const list = tracker.find(() => true) ?? new MatchList(model, app.commands);
      list.id = id;
      Object.assign(list.title, { label: 'Watch Matches', icon: watchIcon, closable: true });
      list.narrowToWatch(typeof watch === 'string' ? watch : null);
      reveal(app, list);
      if (!tracker.has(list)) {
        await tracker.add(list);
      }
    },
  });
  void restorer?.restore(tracker, { command, name: () => id });
}

export default [watches];
