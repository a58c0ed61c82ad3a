/** The plugins for looking back: transcripts, search and the command list. */

import { ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, Notification, WidgetTracker } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';
import { historyIcon, searchIcon } from '@jupyterlab/ui-components';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { chooseTerminal } from '../lists/choose';
import { addListCommand, outputOpener, reveal } from '../lists/place';
import type { Surroundings } from '../lists/place';
import { ITerminalTabs } from '../tabs/tabs';
import type { TerminalTabs } from '../tabs/tabs';
import { addCommandActions } from './actions';
import { CommandList } from './commands';
import { SearchList } from './search';
import { Transcript } from './transcript';

const history: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:history',
  description: 'Shows transcripts, searches them, and lists the commands that were run.',
  autoStart: true,
  requires: [IPtyModel, ITerminalTabs],
  optional: [ICommandPalette, ILayoutRestorer, INotebookTracker],
  activate(
    app,
    model: IPtyModel,
    tabs: TerminalTabs,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
    notebooks: INotebookTracker | null,
  ) {
    if (!model.enabled) {
      return;
    }
    const surroundings = { app, model, palette, restorer };
    addCommandActions(surroundings, tabs, notebooks);
    addTranscriptCommand(surroundings);
    addListCommand(surroundings, {
      command: CommandIDs.search,
      label: 'Search Terminal History',
      title: 'Terminal Search',
      icon: searchIcon,
      create: () => new SearchList(model, outputOpener(app)),
    });
    addListCommand(surroundings, {
      command: CommandIDs.history,
      label: 'Show Command History',
      title: 'Command History',
      icon: historyIcon,
      create: () => new CommandList(model, app.commands),
    });
  },
};

function addTranscriptCommand({ app, model, palette, restorer }: Surroundings): void {
  const command = CommandIDs.openTranscript;
  const tracker = new WidgetTracker<Transcript>({ namespace: 'pty-transcripts' });
  const properties = {
    terminal: { type: 'string' },
    line: { type: ['integer', 'null'] },
    command: { type: 'integer' },
  };
  app.commands.addCommand(command, {
    label: ({ terminal }) => (terminal ? 'Open Transcript' : 'Open Transcript…'),
    describedBy: { args: { type: 'object', properties } },
    execute: async ({ terminal: given, line, command: id, restoring }) => {
      await model.ready;
      const wanted = typeof given === 'string' ? given : await chooseTerminal(model, 'Transcript');
      if (wanted === null) {
        return;
      }
      // The feed may not have brought a new terminal yet.
      const ask = () => model.call('terminal_status', { terminal: wanted }).catch(() => null);
      const terminal = model.find(wanted) ?? (restoring ? null : await ask());
      if (!terminal) {
        if (!restoring) {
          Notification.warning('That terminal no longer exists.', { autoClose: 5000 });
        }
        return;
      }
      const transcript =
        tracker.find(({ terminalId }) => terminalId === terminal.id) ??
        new Transcript(model, app.commands, terminal);
      reveal(app, transcript);
      if (typeof id === 'number') {
        transcript.goTo({ command: id });
      } else if (typeof line === 'number') {
        transcript.goTo({ line });
      }
      if (!tracker.has(transcript)) {
        await tracker.add(transcript);
      }
    },
  });
  palette?.addItem({ command, category: PALETTE_CATEGORY });
  void restorer?.restore(tracker, {
    command,
    args: ({ terminalId }) => ({ terminal: terminalId, restoring: true }),
    name: ({ terminalId }) => terminalId,
  });
}

export default [history];
