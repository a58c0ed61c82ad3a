/** Captures in Lab's code viewer: one pane for each watch, which shows its latest. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { CodeEditor, CodeViewerWidget } from '@jupyterlab/codeeditor';
import type { IEditorServices } from '@jupyterlab/codeeditor';

import type { IPtyModel } from '../api/model';
import { showBeside } from './beside';
import { watchIcon } from './icon';
import { describePlace, readMatch } from './events';

class CaptureViewer extends CodeViewerWidget {
  /** The id of the one whose output it shows. */
  terminal: string | undefined;

  protected override onActivateRequest(): void {
    this.editor.focus();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }
}

export class CaptureViewers {
  private readonly viewers = new Map<string, CaptureViewer>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly model: IPtyModel,
    private readonly editors: IEditorServices,
  ) {
    model.terminalsChanged.connect(() => {
      this.viewers.forEach((each) => model.terminals.has(each.terminal ?? '') || each.dispose());
    });
  }

  async show(eventId: number, activate: boolean): Promise<CodeViewerWidget> {
    const event = await readMatch(this.model, eventId);
    const viewer = this.viewers.get(event.watch) ?? this.create(event.watch);
    viewer.terminal = this.model.find(event.terminal)?.id;
    viewer.model.sharedModel.setSource((event.capture ?? event.text).replace(/\n$/, ''));
    Object.assign(viewer.title, { label: event.label, caption: describePlace(event) });
    showBeside(this.app, viewer, activate);
    return viewer;
  }

  private create(watch: string): CaptureViewer {
    const viewer = new CaptureViewer({
      model: new CodeEditor.Model(),
      factory: this.editors.factoryService.newDocumentEditor,
      editorOptions: { config: { lineWrap: true } },
    });
    viewer.id = `pty-capture-${watch}`;
    viewer.addClass('jp-pty-capture');
    Object.assign(viewer.title, { icon: watchIcon, closable: true });
    viewer.disposed.connect(() => {
      this.viewers.delete(watch);
      viewer.model.dispose();
    });
    this.viewers.set(watch, viewer);
    return viewer;
  }
}
