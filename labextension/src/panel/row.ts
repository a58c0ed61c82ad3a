/** One terminal in the panel's list. */

import {
  checkIcon,
  closeIcon,
  deleteIcon,
  ellipsesIcon,
  refreshIcon,
  stopIcon,
  userIcon,
} from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';

import { CommandIDs } from '../api/commands';
import type { Terminal } from '../api/generated';
import { repeatable } from '../clicks';
import { element } from '../dom';
import type { Row } from '../lists/rows';
import { ACCESS_LEVELS } from '../tabs/access';
import { describeReach, describeSender, shorten } from '../wording';
import { picture } from './parts';

export interface IRowActions {
  execute(command: string, terminalId: string): void;
  showMenu(terminalId: string, x: number, y: number): void;
}

type Shortcut = [label: string, icon: LabIcon, command: string];

const KEEPING = {
  private: 'Private: its history is never written to disk',
  pinned: 'Pinned: its history is never pruned',
};

export function terminalRow(terminal: Terminal, actions: IRowActions): Row {
  const render = (node = emptyRow()) => {
    const [text, buttons] = [...node.children] as [HTMLElement, HTMLElement];
    node.dataset.state = describe(terminal, text);
    const kind = terminal.accepted ? node.dataset.state : 'imported';
    // Only when they change, so that a busy agent does not pull one from under a click.
    if (buttons.dataset.kind !== kind) {
      buttons.dataset.kind = kind;
      buttons.replaceChildren(...buttonsFor(kind, terminal.id, actions));
    }
    return node;
  };
  return { key: terminal.id, version: terminal, render };
}

function emptyRow(): HTMLElement {
  const buttons = element('div', 'jp-pty-item-actions');
  buttons.setAttribute('aria-hidden', 'true');
  return element('div', 'jp-pty-item', element('div', 'jp-pty-item-text'), buttons);
}

/** Fills in the text, and gives the state that the row's dot shows. */
function describe(terminal: Terminal, text: HTMLElement): string {
  const { name, state, busy, cwd, viewers } = terminal;
  const isLive = state === 'running';
  const job = isLive ? (terminal.command ?? terminal.program) : null;
  const place = terminal.nested?.login ?? terminal.sandbox;
  const where = place === null ? '' : `${place}: `;
  const folder = where + lastParts(cwd, job === null ? 2 : 1);
  const sender = describeSender(terminal);
  const keeping = !terminal.record ? 'private' : terminal.pinned ? 'pinned' : null;
  const tag = keeping === null ? '' : element('span', 'jp-pty-item-tag', keeping);
  const reach = describeReach(terminal);
  const risk = reach ?? (terminal.durable ? null : 'not durable');
  text.replaceChildren(
    element('span', 'jp-pty-item-name', name),
    element('span', 'jp-pty-item-user', sender),
    element(
      'span',
      'jp-pty-item-place',
      risk === null ? '' : element('span', 'jp-pty-item-tag', risk),
      tag,
      folder,
      job === null ? '' : element('code', '', shorten(job, 200)),
    ),
    exitBadge(terminal, job !== null),
  );
  text.title = [
    `${name}: ${!isLive ? state : job === null ? 'idle' : `running ${shorten(job, 200)}`}`,
    where + cwd,
    ...(terminal.condition === null ? [] : [terminal.condition]),
    ...(keeping === null ? [] : [KEEPING[keeping]]),
    `Last used by: ${sender}`,
    `Watching: ${viewers}`,
    ACCESS_LEVELS[terminal.agent_access].meaning,
  ].join('\n');
  if (reach !== null) {
    return terminal.needs_login ? 'login' : 'away';
  }
  return !isLive ? state : busy || job !== null ? 'busy' : 'idle';
}

function buttonsFor(kind: string, id: string, actions: IRowActions): HTMLElement[] {
  const buttons = shortcuts(kind).map(([label, icon, command]) =>
    mouseButton(label, icon, () => actions.execute(command, id)),
  );
  const more = mouseButton('More actions', ellipsesIcon, () => {
    const { left, bottom } = more.getBoundingClientRect();
    actions.showMenu(id, left, bottom);
  });
  // A second press closes the menu, so it has to open it again.
  return [...buttons, repeatable(more)];
}

/** An option may hold nothing that takes the focus. The keyboard has the same in the menu. */
function mouseButton(title: string, icon: LabIcon, onClick: () => void): HTMLElement {
  const button = Object.assign(element('span', 'jp-pty-action', picture(icon)), { title });
  button.addEventListener('click', onClick);
  return button;
}

function shortcuts(state: string): Shortcut[] {
  const kill: Shortcut = ['Kill', closeIcon, CommandIDs.kill];
  switch (state) {
    case 'busy':
      return [['Interrupt', stopIcon, CommandIDs.interrupt], kill];
    case 'login':
      return [['Log in again', userIcon, CommandIDs.logIn], kill];
    case 'away':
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
