/** A file in Lab's own editor. Its unsaved edits outlive the pane. */

import type { ILabStatus, JupyterFrontEnd } from '@jupyterlab/application';
import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import type { CodeEditor, IEditorServices } from '@jupyterlab/codeeditor';
import { PathExt } from '@jupyterlab/coreutils';
import { Context, TextModelFactory } from '@jupyterlab/docregistry';
import type { DocumentRegistry } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';
import type { Contents } from '@jupyterlab/services';
import type { ISettingRegistry } from '@jupyterlab/settingregistry';
import { textEditorIcon } from '@jupyterlab/ui-components';
import { UUID } from '@lumino/coreutils';
import type { IDisposable } from '@lumino/disposable';

import type { IPtyModel } from '../api/model';
import { reveal } from '../lists/place';
import { AS_TEXT, FilePane } from './file';
import { absolute } from './paths';

const EDITOR_SETTINGS = '@jupyterlab/fileeditor-extension:plugin';

export interface EditorSurroundings {
  app: JupyterFrontEnd;
  model: IPtyModel;
  editors: IEditorServices;
  status: ILabStatus | null;
  settings: ISettingRegistry | null;
}

export class EditorPane extends FilePane {
  private file: FileEditor | null = null;
  /** While it is held, Lab asks before the page is left. */
  private unsaved: IDisposable | undefined;
  private discarded = false;

  constructor(
    private readonly surroundings: EditorSurroundings,
    path: string,
  ) {
    super(surroundings.model, surroundings.app.serviceManager.contents, path);
    this.id = `pty-editor-${UUID.uuid4()}`;
    this.addClass('jp-pty-editor');
    Object.assign(this.title, { icon: textEditorIcon, caption: path, closable: true });
  }

  get context(): DocumentRegistry.Context | undefined {
    return this.file?.context;
  }

  get absolutePath(): string {
    return absolute(this.surroundings.model.root, this.path);
  }

  /** Lab itself reports a failure, and asks what to do if the file has changed on disk. */
  async save(): Promise<void> {
    await this.file?.context.save().catch(() => undefined);
  }

  async mayClose(): Promise<boolean> {
    if (!this.isDirty()) {
      return true;
    }
    const { button } = await showDialog({
      title: 'Save your work',
      body: `Save changes in "${this.title.label}" before closing?`,
      buttons: [
        Dialog.cancelButton(),
        Dialog.warnButton({ label: 'Discard', actions: ['discard'] }),
        Dialog.okButton({ label: 'Save' }),
      ],
    });
    this.discarded = button.actions.includes('discard');
    if (button.accept && !this.discarded) {
      await this.save();
    }
    return this.discarded || (button.accept && !this.isDirty());
  }

  leave(): void {
    if (this.isDirty() && !this.discarded) {
      this.parent = null;
      reveal(this.surroundings.app, this);
      const message = `"${this.title.label}" left the grid with unsaved changes. It has a tab now.`;
      Notification.warning(message, { autoClose: 8000 });
    }
  }

  override dispose(): void {
    const context = this.file?.context;
    this.unsaved?.dispose();
    super.dispose();
    context?.dispose();
  }

  /** It is only asked to close once it has a tab of its own. */
  protected override onCloseRequest(): void {
    void this.mayClose().then((agreed) => {
      if (agreed) {
        this.dispose();
      }
    });
  }

  protected async load(onDisk: Contents.IModel): Promise<void> {
    if (!this.file) {
      await this.open();
      return;
    }
    const { context, editor } = this.file;
    const isCurrent = () => onDisk.last_modified === context.contentsModel?.last_modified;
    if (!this.isDirty() && !isCurrent()) {
      const { line } = editor.getCursorPosition();
      editor.setOption('readOnly', true);
      await context.revert().finally(() => editor.setOption('readOnly', !onDisk.writable));
      const place = { line: Math.min(line, editor.lineCount - 1), column: 0 };
      editor.setCursorPosition(place, { scroll: false });
    }
    // Reverting to an empty file leaves the old text.
    if (!this.isDirty() && isCurrent() && onDisk.size === 0) {
      context.model.fromString('');
      context.model.dirty = false;
    }
  }

  private isDirty(): boolean {
    return this.file?.context.model.dirty ?? false;
  }

  private async open(): Promise<void> {
    const { app, editors } = this.surroundings;
    // A context would answer a file that is not text with a dialog, each time it is tried.
    const { writable } = await this.contents.get(this.path, AS_TEXT);
    const context = new Context<DocumentRegistry.ICodeModel>({
      manager: app.serviceManager,
      factory: new TextModelFactory(),
      path: this.path,
    });
    await context.initialize(false);
    if (this.isDisposed) {
      context.dispose();
      return;
    }
    this.file = new FileEditor({
      context,
      factory: editors.factoryService.newDocumentEditor,
      mimeTypeService: editors.mimeTypeService,
    });
    this.file.editor.setOption('readOnly', !writable);
    this.setEditor(this.file, this.file.editor);
    context.model.stateChanged.connect(() => this.showDirty(), this);
    context.pathChanged.connect((_, path) => {
      this.path = this.title.caption = path;
      this.title.label = PathExt.basename(path);
    }, this);
    await this.configure(this.file.editor);
  }

  private async configure(editor: CodeEditor.IEditor): Promise<void> {
    const { app, settings } = this.surroundings;
    if (settings && app.hasPlugin(EDITOR_SETTINGS)) {
      const { composite } = await settings.get(EDITOR_SETTINGS, 'editorConfig');
      if (!editor.isDisposed) {
        editor.setOptions(composite as Record<string, unknown>);
      }
    }
  }

  private showDirty(): void {
    this.unsaved?.dispose();
    this.unsaved = this.isDirty() ? this.surroundings.status?.setDirty() : undefined;
    this.discarded = false;
    this.title.className = this.isDirty() ? 'jp-mod-dirty' : '';
  }
}
