import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { ILauncher } from '@jupyterlab/launcher';
import { IRunningSessionManagers } from '@jupyterlab/running';
import { Token } from '@lumino/coreutils';

import { CommandIDs } from '../api/commands';
import { IPtyModel } from '../api/model';
import { takeStepsWith } from '../failures';
import { IOptions, optionsPlugin } from '../options';
import type { Options } from '../options';
import { ITerminalTabs } from '../tabs/tabs';
import type { TerminalTabs } from '../tabs/tabs';
import { TerminalActions } from './actions';
import { addCreatingCommands, addTerminalCommands } from './commands';
import { Notifier } from './notifier';
import { RunningTerminals } from './running';

export const ITerminalActions = new Token<TerminalActions>(
  'jupyter-pty:ITerminalActions',
  'What a person can do to a terminal of jupyter-pty.',
);

const commands: JupyterFrontEndPlugin<TerminalActions> = {
  id: 'jupyter-pty:commands',
  description: 'Adds the commands that create terminals and act on them.',
  autoStart: true,
  provides: ITerminalActions,
  requires: [IPtyModel, ITerminalTabs, IOptions],
  optional: [ICommandPalette, ILauncher, IFileBrowserFactory],
  activate(
    app,
    model: IPtyModel,
    tabs: TerminalTabs,
    options: Options,
    palette: ICommandPalette | null,
    launcher: ILauncher | null,
    browsers: IFileBrowserFactory | null,
  ) {
    takeStepsWith(app.commands);
    const actions = new TerminalActions(model, tabs, options);
    if (model.enabled) {
      const fileBrowser = () => browsers?.tracker.currentWidget ?? null;
      const parts = { app, model, tabs, actions, palette, fileBrowser };
      addCreatingCommands(parts);
      addTerminalCommands(parts);
      const card = { command: CommandIDs.create, args: { isLauncher: true } };
      launcher?.add({ ...card, category: 'Other', rank: 0.5 });
    }
    return actions;
  },
};

const running: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:running',
  description: 'Lists the live terminals in the Running tab.',
  autoStart: true,
  requires: [IPtyModel],
  optional: [IRunningSessionManagers],
  activate(app, model: IPtyModel, managers: IRunningSessionManagers | null) {
    if (model.enabled) {
      managers?.add(new RunningTerminals(model, app.commands));
    }
  },
};

const notifications: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:notifications',
  description: 'Notifies of password prompts, and of long commands that end out of sight.',
  autoStart: true,
  requires: [IPtyModel, IOptions],
  activate(app, model: IPtyModel, options: Options) {
    // Until then, Lab shows no toast.
    void app.restored.then(() => new Notifier(app, model, options).start());
  },
};

export default [optionsPlugin, commands, running, notifications];
