/** Where our views go, and how those of which there is only one are opened and restored. */

import type { ILayoutRestorer, JupyterFrontEnd } from '@jupyterlab/application';
import { WidgetTracker } from '@jupyterlab/apputils';
import type { ICommandPalette } from '@jupyterlab/apputils';
import type { LabIcon } from '@jupyterlab/ui-components';
import type { Widget } from '@lumino/widgets';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { FilteredList, OpenOutput } from './filtered';

export interface Surroundings {
  app: JupyterFrontEnd;
  model: IPtyModel;
  palette: ICommandPalette | null;
  restorer: ILayoutRestorer | null;
}

/** Notebook 7's main area holds its one document, and refuses anything else. */
export function reveal({ shell }: JupyterFrontEnd, widget: Widget): void {
  for (const area of ['main', 'right']) {
    if (!widget.parent) {
      shell.add(widget, area);
    }
  }
  shell.activateById(widget.id);
}

export function outputOpener({ commands }: JupyterFrontEnd): OpenOutput {
  return (terminal, line, command) =>
    void commands.execute(CommandIDs.openTranscript, { terminal, line, command });
}

interface ListCommand {
  command: string;
  label: string;
  title: string;
  icon: LabIcon;
  create: () => FilteredList;
}

/** The command takes an optional `terminal` and `query`, to which it narrows the list. */
export function addListCommand(
  { app, model, palette, restorer }: Surroundings,
  { command, label, title, icon, create }: ListCommand,
): void {
  const id = command.replace(':', '-');
  const tracker = new WidgetTracker<FilteredList>({ namespace: id });
  const properties = { terminal: { type: 'string' }, query: { type: 'string' } };
  app.commands.addCommand(command, {
    label,
    caption: label,
    icon: ({ isPalette }) => (isPalette ? undefined : icon),
    describedBy: { args: { type: 'object', properties } },
    execute: async ({ terminal, query }) => {
      const list = tracker.find(() => true) ?? create();
      if (typeof terminal === 'string' || typeof query === 'string') {
        list.narrowTo(model.find(terminal as string)?.id ?? null);
      }
      if (typeof query === 'string') {
        list.lookFor(query);
      }
      if (tracker.has(list)) {
        reveal(app, list);
        return;
      }
      list.id = id;
      Object.assign(list.title, { label: title, icon, closable: true });
      reveal(app, list);
      await tracker.add(list);
    },
  });
  palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
  void restorer?.restore(tracker, { command, name: () => id });
}
