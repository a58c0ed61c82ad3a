/** The sandboxes. A click opens a terminal in one. */

import { checkIcon, deleteIcon, editIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import type { Sandbox } from '../api/generated';
import type { TerminalActions } from '../manage/actions';
import type { Row } from '../lists/rows';
import { item, Section } from '../panel/section';
import { editSandbox, removeSandbox, testSandbox } from './dialogs';

const NONE =
  'No sandboxes yet. One runs terminals in isolation, on another machine, in a container or ' +
  'as Slurm jobs.';

export class SandboxList extends Section {
  constructor(
    model: IPtyModel,
    private readonly actions: TerminalActions,
  ) {
    super(model, 'sandboxes', 'jp-pty-sandbox-list');
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { sandboxes } = await this.model.call('list_sandboxes', {}, signal);
    const rows = sandboxes.map((sandbox) => this.row(sandbox));
    this.present(rows, rows.length ? '' : NONE);
  }

  private row(sandbox: Sandbox): Row {
    const { id, name, kind } = sandbox;
    return item(id, {
      name,
      note: kind,
      place: [describe(sandbox)],
      tooltip: `Open a terminal here\n${describe(sandbox)}`,
      open: () => this.actions.createIn({ sandbox: name }),
      actions: [
        [`Edit ${name}`, editIcon, () => editSandbox(this.model, sandbox)],
        [`Test ${name}`, checkIcon, () => testSandbox(this.model, sandbox)],
        [`Remove ${name}`, deleteIcon, () => removeSandbox(this.model, sandbox)],
      ],
    });
  }
}

function describe({ kind, writable, network, gpus, host, options, argv }: Sandbox): string {
  if (kind === 'bubblewrap') {
    return `${network ? 'Network' : 'No network'}; ${gpus ? 'GPUs; ' : ''}writes ${writable.join(', ') || 'nothing'}`;
  }
  if (kind === 'slurm') {
    return [...(host ? [`${host}:`] : []), 'sbatch', ...options].join(' ');
  }
  return (kind === 'ssh' ? [host, ...options] : argv).join(' ');
}
