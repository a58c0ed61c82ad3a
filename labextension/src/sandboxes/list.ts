/** The sandboxes. A click opens a terminal in one. */

import { addIcon, deleteIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import type { Sandbox } from '../api/generated';
import { element } from '../dom';
import { reportFailure } from '../failures';
import type { TerminalActions } from '../manage/actions';
import { actionButton, emptyState } from '../panel/parts';
import { Section } from '../panel/section';
import { removeSandbox } from './dialogs';

const NONE =
  'None yet. Add one with + to run terminals in isolation, on another machine or in a container.';

export class SandboxList extends Section {
  constructor(
    model: IPtyModel,
    private readonly actions: TerminalActions,
  ) {
    super(model, 'sandboxes');
    this.addClass('jp-pty-sandbox-list');
  }

  protected async rows(signal: AbortSignal): Promise<HTMLElement[]> {
    const { sandboxes } = await this.model.call('list_sandboxes', {}, signal);
    const rows = sandboxes.map((sandbox) => this.row(sandbox));
    return rows.length ? rows : [emptyState(NONE)];
  }

  private row(sandbox: Sandbox): HTMLElement {
    const { name, kind } = sandbox;
    const start = () => void this.actions.createIn({ sandbox: name }).catch(reportFailure);
    const text = element(
      'button',
      'jp-pty-item-text',
      element('span', 'jp-pty-item-name', name),
      element('span', 'jp-pty-item-user', kind),
      element('span', 'jp-pty-item-place', describe(sandbox)),
    );
    text.title = `Open a terminal here\n${describe(sandbox)}`;
    text.addEventListener('click', start);
    const buttons = [
      actionButton(`New terminal in ${name}`, addIcon, start),
      actionButton(`Remove ${name}`, deleteIcon, () => {
        removeSandbox(this.model, sandbox).catch(reportFailure);
      }),
    ];
    return element('div', 'jp-pty-item', text, element('div', 'jp-pty-item-actions', ...buttons));
  }
}

function describe({ kind, writable, network, host, options, argv }: Sandbox): string {
  if (kind === 'bubblewrap') {
    return `${network ? 'Network' : 'No network'}; writes ${writable.join(', ') || 'nothing'}`;
  }
  return (kind === 'ssh' ? [host, ...options] : argv).join(' ');
}
