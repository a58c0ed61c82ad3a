/** One cell of the grid. The host closes it: its own close button only asks. */

import { LabIcon } from '@jupyterlab/ui-components';
import { StackedLayout, Widget } from '@lumino/widgets';

import type { Pane } from '../api/generated';

export interface PaneContent extends Widget {
  /** Absolute. It has it if it follows its file to a new name by itself. */
  readonly absolutePath?: string;
  showLine?(line: number): void;
  /** Asked when the person closes the pane. */
  mayClose?(): Promise<boolean>;
  /** The pane is going, whoever closed it: the last chance to keep something. */
  leave?(): void;
}

export class GridPane extends Widget {
  private line: number | null = null;

  constructor(
    private readonly pane: Pane,
    readonly content: PaneContent,
    private readonly requestClose: () => void,
  ) {
    super();
    this.id = pane.id;
    this.addClass('jp-pty-gridPane');
    this.node.dataset.kind = pane.kind;
    this.node.tabIndex = -1;
    const layout = (this.layout = new StackedLayout());
    layout.addWidget(content);
    this.title.closable = true;
    content.title.changed.connect(() => this.copyTitle(), this);
    this.copyTitle();
    this.showLine(pane.line);
  }

  shows({ id, kind, path, terminal_id }: Pane): boolean {
    const own = this.pane;
    const isSamePath = path === own.path || path === this.content.absolutePath;
    return id === own.id && kind === own.kind && isSamePath && terminal_id === own.terminal_id;
  }

  showLine(line: number | null): void {
    if (line !== null && line !== this.line) {
      this.content.showLine?.(line);
    }
    this.line = line;
  }

  override dispose(): void {
    if (!this.isDisposed) {
      this.content.leave?.();
      super.dispose();
    }
  }

  protected override onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) {
      this.node.focus();
      this.content.activate();
    }
  }

  protected override onCloseRequest(): void {
    void (this.content.mayClose?.() ?? Promise.resolve(true)).then((agreed) => {
      if (agreed) {
        this.requestClose();
      }
    });
  }

  private copyTitle(): void {
    const { label, caption, icon, className } = this.content.title;
    const tabIcon = icon instanceof LabIcon ? icon.bindprops({ stylesheet: 'mainAreaTab' }) : icon;
    Object.assign(this.title, { label, caption, icon: tabIcon, className });
  }
}
