/** Shows the running jobs of a notebook whose file was saved before they began. */

import type { ICodeCellModel } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import { element, icon, toolButton } from '../dom';
import { MIME_TYPE, readPayload } from './payload';

export interface INotebookJob {
  terminal: string;
  name: string;
  command_id: number;
  command: string;
  /** The place of the cell that started it, if the file has that cell and is older than the job. */
  cell: number | null;
}

export function showJobs(
  panel: NotebookPanel,
  jobs: INotebookJob[],
  model: IPtyModel,
  open: (terminal: string) => void,
): void {
  const cells = [...panel.context.model.cells].map((cell) =>
    cell.type === 'code' ? (cell as ICodeCellModel) : null,
  );
  const outputs = cells.flatMap((cell) =>
    Array.from({ length: cell?.outputs.length ?? 0 }, (_, index) => cell?.outputs.get(index)),
  );
  const shown = new Set(outputs.map((output) => readPayload(output?.data[MIME_TYPE])?.commandId));
  const others: INotebookJob[] = [];
  for (const job of jobs.filter((each) => !shown.has(each.command_id))) {
    const cell = cells[job.cell ?? -1];
    if (!cell || !putInCell(job, cell)) {
      others.push(job);
    }
  }
  if (others.length) {
    panel.contentHeader.addWidget(new JobsBar(others, model, open));
  }
}

/** False if the cell has outputs that are not trusted, among which none is live. */
function putInCell({ terminal, name, command_id, command }: INotebookJob, cell: ICodeCellModel) {
  if (cell.executionCount !== null || !cell.outputs.length) {
    // Running it has cleared what an earlier run left, as here.
    cell.clearExecution();
    cell.trusted = true;
  }
  if (cell.trusted) {
    const payload = { version: 1, terminal, name, command_id, command };
    const data = {
      [MIME_TYPE]: { ...payload, state: 'running', exit_code: null },
      'text/plain': `[running in ${name}]\n`,
    };
    cell.outputs.add({ output_type: 'display_data', data, metadata: {} });
  }
  return cell.trusted;
}

/** A line above the notebook, for the jobs that have no cell. It lasts as long as they run. */
class JobsBar extends Widget {
  constructor(jobs: INotebookJob[], model: IPtyModel, open: (terminal: string) => void) {
    super({ node: element('div', 'jp-pty-cell jp-pty-notebook-jobs') });
    const buttons = new Map(
      jobs.map((job) => {
        const button = element('button', '', job.command);
        button.title = `Open ${job.name}`;
        button.addEventListener('click', () => open(job.terminal));
        return [job, button];
      }),
    );
    this.node.setAttribute('role', 'status');
    this.node.append(
      element('span', '', 'Still running from this notebook:'),
      element('div', '', ...buttons.values()),
      toolButton('Hide', icon('close'), () => this.dispose()),
    );
    model.terminalsChanged.connect(() => {
      for (const [job, button] of buttons) {
        const now = model.terminals.get(job.terminal);
        if (!now?.busy || now.command_id !== job.command_id) {
          button.remove();
          buttons.delete(job);
        }
      }
      if (!buttons.size) {
        this.dispose();
      }
    }, this);
  }
}
