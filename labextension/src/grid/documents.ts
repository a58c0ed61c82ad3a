/** Ties the grid's files to what the rest of Lab does with files. */

import type { IDocumentManager } from '@jupyterlab/docmanager';
import type { Contents } from '@jupyterlab/services';

import type { IPtyModel } from '../api/model';
import { frontOf } from '../front';
import { EditorPane } from './editor';
import { absolute } from './paths';

/** Save, Rename and the like act on the context that the manager gives for the current tab. */
export function offerToFileMenu(documents: IDocumentManager): void {
  const ofItsOwn = documents.contextForWidget.bind(documents);
  documents.contextForWidget = (tab) => {
    const front = frontOf(tab);
    return front instanceof EditorPane ? front.context : ofItsOwn(tab);
  };
}

export function followRenames(contents: Contents.IManager, model: IPtyModel): void {
  contents.fileChanged.connect((_, { type, oldValue, newValue }) => {
    const [path, to] = [oldValue?.path, newValue?.path];
    const hasPanes = model.panes.panes.length > 0 || model.layouts.length > 0;
    if (type === 'rename' && path && to && hasPanes && !contents.driveName(path)) {
      const args = { path: absolute(model.root, path), to: absolute(model.root, to) };
      // The rename itself has worked, and a pane that was left behind says so.
      model.call('follow_rename', args).catch(() => undefined);
    }
  });
}
