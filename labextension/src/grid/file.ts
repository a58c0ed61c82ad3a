/** What the editor and the viewer share: a file that may fail to load, or change on disk. */

import type { CodeEditor } from '@jupyterlab/codeeditor';
import { PathExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';
import type { Contents } from '@jupyterlab/services';
import { Panel, Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import { messageOf } from '../wording';
import type { PaneContent } from './pane';

export const AS_TEXT = { type: 'file', format: 'text', content: true } as const;
/** Lines shown on each side of one that was asked for. */
const AROUND = 5;

export abstract class FilePane extends Panel implements PaneContent {
  private readonly problem = new Widget();
  private editor: CodeEditor.IEditor | null = null;
  private line: number | null = null;
  private checking = false;
  private checkAgain = false;

  /** `path` is under the server's root. */
  constructor(
    model: IPtyModel,
    protected readonly contents: Contents.IManager,
    protected path: string,
  ) {
    super();
    this.addClass('jp-pty-file');
    this.title.label = PathExt.basename(path);
    this.problem.addClass('jp-pty-file-problem');
    this.problem.node.setAttribute('role', 'alert');
    this.addWidget(this.problem);
    // Nothing tells of a change on disk, but commands and agents are its likely causes.
    model.eventsReceived.connect((_, events) => {
      if (events.some(({ kind, action }) => kind !== 'input' && action !== 'started')) {
        void this.check();
      }
    }, this);
    contents.fileChanged.connect((_, { newValue }) => {
      if (newValue?.path === this.path) {
        void this.check();
      }
    }, this);
  }

  showLine(line: number): void {
    this.line = line;
    void this.check();
  }

  /** Show the file as it now is, if that is news. */
  protected abstract load(onDisk: Contents.IModel): Promise<void>;

  protected setEditor(widget: Widget, editor: CodeEditor.IEditor): void {
    widget.addClass('jp-pty-file-text');
    this.addWidget(widget);
    this.editor = editor;
    if (this.parent?.node === document.activeElement) {
      editor.focus();
    }
  }

  protected override onActivateRequest(): void {
    this.editor?.focus();
  }

  protected override onAfterAttach(): void {
    void this.check();
  }

  protected override onAfterShow(): void {
    void this.check();
  }

  private async check(): Promise<void> {
    this.checkAgain = this.checking;
    if (this.checking || this.isDisposed || !this.isVisible) {
      return;
    }
    this.checking = true;
    try {
      await this.load(await this.contents.get(this.path, { content: false, type: 'file' }));
      this.problem.node.textContent = '';
      this.revealLine();
    } catch (error) {
      const isGone =
        error instanceof ServerConnection.ResponseError && error.response.status === 404;
      this.problem.node.textContent = isGone
        ? `${this.path} has been moved or deleted.`
        : `${this.path} cannot be shown: ${messageOf(error)}`;
    }
    this.checking = false;
    if (this.checkAgain) {
      await this.check();
    }
  }

  private revealLine(): void {
    const { editor } = this;
    if (editor && this.line !== null && !this.isDisposed) {
      showLine(editor, this.line);
      this.line = null;
    }
  }
}

/** Lines and columns count from 1. */
export function showLine(editor: CodeEditor.IEditor, wanted: number, column = 1): void {
  const at = (line: number) => ({
    line: Math.max(1, Math.min(line, editor.lineCount)) - 1,
    column: 0,
  });
  const { line } = at(wanted);
  const cursor = { line, column: Math.min(column - 1, editor.getLine(line)?.length ?? 0) };
  // The editor scrolls no further than it must, which would leave the line at an edge.
  editor.setCursorPosition(cursor, { scroll: false });
  editor.revealSelection({ start: at(wanted - AROUND), end: at(wanted + AROUND) });
}
