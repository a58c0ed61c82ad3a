/** The plugin of the grid. */

import { ILabShell, ILabStatus, ILayoutRestorer } from '@jupyterlab/application';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { IEditorServices } from '@jupyterlab/codeeditor';
import { IDocumentManager } from '@jupyterlab/docmanager';
import { IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { IStateDB } from '@jupyterlab/statedb';

import { IPtyModel } from '../api/model';
import { IOptions } from '../options';
import type { Options } from '../options';
import { IPtyService } from '../service';
import { addKeyboardCommands, addPaneCommands } from './commands';
import { PaneContents } from './contents';
import { followRenames, offerToFileMenu } from './documents';
import { addLayoutCommands } from './layouts';
import { GridTab } from './tab';

const grid: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:grid',
  description: 'Tiles terminals and files in a grid that people and agents arrange together.',
  autoStart: true,
  requires: [IPtyModel, IPtyService, IOptions, IEditorServices],
  optional: [
    ILabShell,
    ILabStatus,
    IFileBrowserFactory,
    ISettingRegistry,
    IStateDB,
    ICommandPalette,
    ILayoutRestorer,
    IDocumentManager,
  ],
  activate(
    app,
    model: IPtyModel,
    service: IPtyService,
    options: Options,
    editors: IEditorServices,
    labShell: ILabShell | null,
    status: ILabStatus | null,
    browsers: IFileBrowserFactory | null,
    settings: ISettingRegistry | null,
    state: IStateDB | null,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
    documents: IDocumentManager | null,
  ) {
    // Notebook 7 shows one document to a page, and has no room for a grid.
    if (!model.enabled || !labShell) {
      return;
    }
    const surroundings = { app, model, service, options, editors, status, browsers, settings };
    const contents = new PaneContents(surroundings);
    const tab = new GridTab(app, model, contents);
    addPaneCommands(surroundings, tab, palette);
    addKeyboardCommands(app.commands, tab, palette);
    followRenames(app.serviceManager.contents, model);
    if (documents) {
      offerToFileMenu(documents);
    }
    addLayoutCommands(app.commands, model, tab, palette);
    if (restorer) {
      tab.restoreWith(restorer);
    }
    void tab.openOnNews(state);
  },
};

export default [grid];
