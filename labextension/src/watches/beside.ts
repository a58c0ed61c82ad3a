import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { Widget } from '@lumino/widgets';

/** Shows a pane next to what the person is doing. Without `activate`, their keys stay there. */
export function showBeside({ shell }: JupyterFrontEnd, widget: Widget, activate: boolean): void {
  // Notebook 7's main area holds its one document, and refuses anything else.
  for (const area of ['main', 'right']) {
    if (!widget.parent) {
      shell.add(widget, area, { mode: 'split-right', activate: false });
    }
  }
  if (activate) {
    shell.activateById(widget.id);
  }
}
