/** A file to read, in Lab's code viewer. */

import { CodeViewerWidget } from '@jupyterlab/codeeditor';
import type { IEditorServices } from '@jupyterlab/codeeditor';
import type { Contents } from '@jupyterlab/services';
import { codeIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import { AS_TEXT, FilePane } from './file';

export class ViewerPane extends FilePane {
  private viewer: CodeViewerWidget | null = null;
  private modified: string | null = null;

  constructor(
    model: IPtyModel,
    contents: Contents.IManager,
    private readonly editors: IEditorServices,
    path: string,
  ) {
    super(model, contents, path);
    this.title.icon = codeIcon;
    this.title.caption = `${path} (read-only)`;
  }

  protected async load({ last_modified }: Contents.IModel): Promise<void> {
    if (last_modified === this.modified) {
      return;
    }
    const file = await this.contents.get(this.path, AS_TEXT);
    if (this.isDisposed) {
      return;
    }
    const content = String(file.content).replace(/\r\n?/g, '\n');
    this.modified = file.last_modified;
    if (this.viewer) {
      replaceChangedPart(this.viewer, content);
      return;
    }
    this.viewer = CodeViewerWidget.createCodeViewer({
      content,
      mimeType: this.editors.mimeTypeService.getMimeTypeByFilePath(this.path),
      factory: this.editors.factoryService.newDocumentEditor,
      editorOptions: { config: { lineNumbers: true, highlightActiveLine: true } },
    });
    this.setEditor(this.viewer, this.viewer.editor);
  }
}

/** Replacing all of the text would lose the reader's place. */
function replaceChangedPart({ content: old, model }: CodeViewerWidget, text: string): void {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === text[head]) {
    head++;
  }
  // Whole lines, so that no character is cut in two.
  head = head && old.lastIndexOf('\n', head - 1) + 1;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) {
    tail++;
  }
  const lineEnd = old.indexOf('\n', old.length - tail);
  tail = lineEnd < 0 ? 0 : old.length - lineEnd;
  model.sharedModel.updateSource(head, old.length - tail, text.slice(head, text.length - tail));
}
