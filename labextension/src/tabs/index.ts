import { ILabShell, ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { addOpenFileCommand } from '../links/files';
import { IPtyService } from '../service';
import type { TerminalPane } from './pane';
import { letShortcutsThrough } from './shortcuts';
import { ITerminalTabs, LINK_QUERY, TerminalTabs } from './tabs';

const tabsPlugin: JupyterFrontEndPlugin<TerminalTabs> = {
  id: 'jupyter-pty:tabs',
  description: 'Opens terminals as tabs, which return after a reload.',
  autoStart: true,
  provides: ITerminalTabs,
  requires: [IPtyModel, IPtyService],
  optional: [ILabShell, ILayoutRestorer, ICommandPalette],
  activate(
    app,
    model: IPtyModel,
    service: IPtyService,
    labShell: ILabShell | null,
    restorer: ILayoutRestorer | null,
    palette: ICommandPalette | null,
  ) {
    const tabs = new TerminalTabs(app, model, service, labShell !== null);
    if (model.enabled) {
      addOpenCommand(app, model, tabs);
      addPaneCommands(app, tabs, palette);
      addOpenFileCommand(app);
      letShortcutsThrough(app.commands);
      void restorer?.restore(tabs.tracker, {
        command: CommandIDs.open,
        args: ({ content }) => ({ terminal: content.terminalId, isRestoring: true }),
        name: ({ content }) => content.terminalId,
      });
      openLinkedTerminal(app, model).catch(reportFailure);
    }
    return tabs;
  },
};

function addOpenCommand({ commands }: JupyterFrontEnd, model: IPtyModel, tabs: TerminalTabs): void {
  commands.addCommand(CommandIDs.open, {
    label: 'Open',
    execute({ terminal: given, isRestoring }) {
      if (typeof given !== 'string') {
        return commands.execute(CommandIDs.showPanel);
      }
      const terminal = model.find(given);
      const hasEnded = terminal !== undefined && terminal.state !== 'running';
      if (hasEnded && !isRestoring && commands.hasCommand(CommandIDs.openTranscript)) {
        return commands.execute(CommandIDs.openTranscript, { terminal: terminal.id });
      }
      return tabs.open(terminal?.id ?? given, { activate: !isRestoring });
    },
  });
}

function addPaneCommands(
  { commands }: JupyterFrontEnd,
  tabs: TerminalTabs,
  palette: ICommandPalette | null,
): void {
  const add = (command: string, label: string, action: (pane: TerminalPane) => void) => {
    commands.addCommand(command, {
      label,
      isEnabled: () => tabs.current !== null,
      execute: () => tabs.current && action(tabs.current),
    });
    palette?.addItem({ command, category: PALETTE_CATEGORY });
  };
  add(CommandIDs.find, 'Find in Terminal', (pane) => pane.find());
  add(CommandIDs.previousCommand, 'Go to Previous Command', (pane) => pane.jump('previous'));
  add(CommandIDs.nextCommand, 'Go to Next Command', (pane) => pane.jump('next'));
}

async function openLinkedTerminal(app: JupyterFrontEnd, model: IPtyModel): Promise<void> {
  const terminal = new URLSearchParams(location.search).get(LINK_QUERY);
  if (!terminal) {
    return;
  }
  await Promise.all([app.restored, model.ready]);
  // Otherwise each reload would bring the terminal to the front again.
  const url = new URL(location.href);
  url.searchParams.delete(LINK_QUERY);
  history.replaceState(history.state, '', url);
  if (model.connected && !model.find(terminal)) {
    throw new Error('The terminal that this link names has been deleted, or is on another host.');
  }
  await app.commands.execute(CommandIDs.open, { terminal });
}

export default [tabsPlugin];
