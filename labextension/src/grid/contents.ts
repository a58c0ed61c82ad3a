/** Makes what each kind of pane shows. */

import { PathExt } from '@jupyterlab/coreutils';
import type { IFileBrowserFactory } from '@jupyterlab/filebrowser';
import { fileIcon, folderIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { Pane } from '../api/generated';
import { element } from '../dom';
import { reportFailure } from '../failures';
import type { Options } from '../options';
import type { IPtyService } from '../service';
import { TerminalPane } from '../tabs/pane';
import { EditorPane } from './editor';
import type { EditorSurroundings } from './editor';
import type { PaneContent } from './pane';
import { underRoot } from './paths';
import { ViewerPane } from './viewer';

export interface PaneSurroundings extends EditorSurroundings {
  service: IPtyService;
  options: Options;
  browsers: IFileBrowserFactory | null;
}

export class PaneContents {
  constructor(private readonly surroundings: PaneSurroundings) {}

  create(pane: Pane): PaneContent {
    const { app, model, service, editors } = this.surroundings;
    if (pane.path === null) {
      return pane.terminal_id === null
        ? notice('Terminal', 'This terminal no longer exists.')
        : new TerminalPane(app, model, service, pane.terminal_id);
    }
    const path = underRoot(model.root, pane.path);
    if (path === null) {
      return notice(
        PathExt.basename(pane.path) || pane.path,
        `${pane.path} is outside the folder that this Jupyter server serves, ${model.root}.`,
        'To see it here, start Jupyter in a folder that holds it.',
      );
    }
    if (pane.kind === 'files') {
      return this.fileBrowser(pane.id, path);
    }
    if (pane.kind === 'viewer') {
      return new ViewerPane(model, app.serviceManager.contents, editors, path);
    }
    return new EditorPane(this.surroundings, path);
  }

  private fileBrowser(id: string, path: string): Widget {
    const options = { restore: false, state: null };
    const browser = this.surroundings.browsers?.createFileBrowser(`pty-files-${id}`, options);
    if (!browser) {
      return notice('Files', 'This application has no file browser.');
    }
    const nameAfter = (folder: string) => {
      browser.title.label = PathExt.basename(folder) || 'Files';
      browser.title.caption = `/${folder}`;
    };
    nameAfter(path);
    browser.title.icon = folderIcon;
    browser.toolbar.hide();
    browser.showFileCheckboxes = false;
    browser.model.pathChanged.connect((_, { newValue }) => nameAfter(newValue));
    browser.model.cd(`/${path}`).catch(reportFailure);
    return browser;
  }
}

function notice(label: string, ...sentences: string[]): Widget {
  const paragraphs = sentences.map((sentence) => element('p', '', sentence));
  const widget = new Widget({ node: element('div', 'jp-pty-grid-notice', ...paragraphs) });
  Object.assign(widget.title, { label, icon: fileIcon });
  return widget;
}
