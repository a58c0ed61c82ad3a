/** One terminal in the panel's list. */

import {
  checkIcon,
  closeIcon,
  deleteIcon,
  ellipsesIcon,
  refreshIcon,
  stopIcon,
} from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';

import { CommandIDs } from '../api/commands';
import type { Terminal } from '../api/generated';
import { repeatable } from '../clicks';
import { element } from '../dom';
import { ACCESS_LEVELS } from '../tabs/access';
import { describeSender, shorten } from '../wording';
import { actionButton } from './parts';

export interface IRowActions {
  execute(command: string, terminal: Terminal): void;
  showMenu(terminal: Terminal, x: number, y: number): void;
}

type Shortcut = [label: string, icon: LabIcon, command: string];

const KEEPING = {
  private: 'Private: its history is never written to disk',
  pinned: 'Pinned: its history is never pruned',
};

export class TerminalRow {
  readonly node = element('div', 'jp-pty-item');
  private readonly text = element('div', 'jp-pty-item-text');
  private readonly buttons = element('div', 'jp-pty-item-actions');
  private buttonsFor = '';

  constructor(
    private terminal: Terminal,
    private readonly actions: IRowActions,
  ) {
    this.node.id = `jp-pty-item-${terminal.id}`;
    this.node.dataset.id = terminal.id;
    this.node.setAttribute('role', 'option');
    this.node.append(this.text, this.buttons);
    // They are for the mouse. The keyboard has the same in the menu.
    this.buttons.setAttribute('aria-hidden', 'true');
    this.draw();
  }

  show(terminal: Terminal): void {
    if (terminal !== this.terminal) {
      this.terminal = terminal;
      this.draw();
    }
  }

  private draw(): void {
    const { terminal, node } = this;
    const { name, state, busy, cwd, viewers } = terminal;
    const isLive = state === 'running';
    const job = isLive ? (terminal.command ?? terminal.program) : null;
    const where = terminal.sandbox === null ? '' : `${terminal.sandbox}: `;
    const folder = where + lastParts(cwd, job === null ? 2 : 1);
    const sender = describeSender(terminal);
    const keeping = !terminal.record ? 'private' : terminal.pinned ? 'pinned' : null;
    const tag = keeping === null ? '' : element('span', 'jp-pty-item-tag', keeping);
    node.dataset.state = !isLive ? state : busy || job !== null ? 'busy' : 'idle';
    this.text.replaceChildren(
      element('span', 'jp-pty-item-name', name),
      element('span', 'jp-pty-item-user', sender),
      element(
        'span',
        'jp-pty-item-place',
        tag,
        folder,
        job === null ? '' : element('code', '', shorten(job, 200)),
      ),
      exitBadge(terminal, job !== null),
    );
    this.text.title = [
      `${name}: ${!isLive ? state : job === null ? 'idle' : `running ${shorten(job, 200)}`}`,
      where + cwd,
      ...(keeping === null ? [] : [KEEPING[keeping]]),
      `Last used by: ${sender}`,
      `Watching: ${viewers}`,
      ACCESS_LEVELS[terminal.agent_access].meaning,
    ].join('\n');
    this.drawButtons();
  }

  /** Only when they change, so that a busy agent does not pull one from under a click. */
  private drawButtons(): void {
    const state = this.terminal.accepted ? (this.node.dataset.state ?? '') : 'imported';
    if (state === this.buttonsFor) {
      return;
    }
    this.buttonsFor = state;
    const buttons = shortcuts(state).map(([label, icon, command]) =>
      actionButton(label, icon, () => this.actions.execute(command, this.terminal)),
    );
    const more = actionButton('More actions', ellipsesIcon, () => {
      const { left, bottom } = more.getBoundingClientRect();
      this.actions.showMenu(this.terminal, left, bottom);
    });
    for (const button of [...buttons, more]) {
      button.tabIndex = -1;
    }
    // A second press closes the menu, so it has to open it again.
    this.buttons.replaceChildren(...buttons, repeatable(more));
  }
}

function shortcuts(state: string): Shortcut[] {
  const kill: Shortcut = ['Kill', closeIcon, CommandIDs.kill];
  switch (state) {
    case 'busy':
      return [['Interrupt', stopIcon, CommandIDs.interrupt], kill];
    case 'idle':
      return [kill];
    case 'imported':
      return [
        ['Review and accept', checkIcon, CommandIDs.acceptImport],
        ['Delete', deleteIcon, CommandIDs.delete],
      ];
    default:
      return [
        ['Restart', refreshIcon, CommandIDs.restart],
        ['Delete', deleteIcon, CommandIDs.delete],
      ];
  }
}

function exitBadge(terminal: Terminal, hasJob: boolean): HTMLElement {
  const { state, exit_code, last_exit_code } = terminal;
  const badge = element('span', 'jp-pty-item-exit');
  if (!terminal.accepted) {
    badge.textContent = 'imported';
  } else if (state !== 'running') {
    // A negative code is the signal that ended it.
    const code = exit_code ?? 0;
    const ending = code < 0 ? 'killed' : code > 0 ? `ended ${code}` : 'ended';
    badge.textContent = state === 'lost' ? 'lost' : ending;
    badge.classList.toggle('jp-pty-failed', state === 'lost' || code > 0);
  } else if (!hasJob && last_exit_code !== null) {
    badge.textContent = `exit ${last_exit_code}`;
    badge.classList.toggle('jp-pty-failed', last_exit_code !== 0);
  }
  return badge;
}

/** The end of a path says the most, and the tooltip has the rest. */
function lastParts(path: string, count: number): string {
  const parts = path.split('/').filter(Boolean);
  return parts.length > count ? parts.slice(-count).join('/') : path;
}
