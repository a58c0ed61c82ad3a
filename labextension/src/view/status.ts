/** The line under a view that says what state its terminal or command is in. */

import { element, icon, toolButton } from '../dom';
import { describeProgress } from '../jobs/wording';
import type { IProgress, ITerminalStatus, Question } from '../stream/protocol';
import type { Connection } from '../stream/stream';
import { describeReach } from '../wording';

type Tone = 'idle' | 'running' | 'asking' | 'success' | 'failure' | 'warning';
type State = [tone: Tone, text: string];

const QUESTIONS = { input: 'Asking for input', password: 'Asking for a password' };

export class StatusBar {
  readonly node = element('div', 'jp-pty-status');
  private readonly state = element('span', 'jp-pty-state');
  private readonly progress = element('span', 'jp-pty-progress');
  private readonly name = element('span', 'jp-pty-name');
  private readonly detail = element('span', 'jp-pty-detail');
  private readonly hint = element('span', 'jp-pty-hint');

  constructor(
    private readonly isCommand: boolean,
    onFind: () => void,
  ) {
    this.state.setAttribute('role', 'status');
    const find = toolButton('Find in terminal', icon('search'), onFind);
    this.node.append(this.state, this.progress, this.name, this.detail, this.hint, find);
  }

  showProgress(progress: IProgress): void {
    this.progress.textContent = describeProgress(progress);
  }

  show(
    connection: Connection,
    status: ITerminalStatus | null,
    asks: Question,
    typingHint: string,
  ): void {
    const { isCommand } = this;
    const [tone, text] = stateOf(connection, status, asks, isCommand);
    this.node.dataset.tone = tone;
    // A screen reader repeats a status whenever it is written.
    if (this.state.textContent !== text) {
      this.state.textContent = text;
    }
    this.name.textContent = status?.name ?? '';
    this.detail.textContent = isCommand || !status ? '' : (status.command ?? status.cwd);
    this.detail.title = this.detail.textContent;
    const isLive =
      connection.kind === 'live' && status?.state === 'running' && !describeReach(status);
    this.hint.textContent = !isLive ? '' : connection.readOnly ? 'Read-only' : typingHint;
  }
}

function stateOf(
  connection: Connection,
  status: ITerminalStatus | null,
  asks: Question,
  isCommand: boolean,
): State {
  switch (connection.kind) {
    case 'connecting':
      return ['idle', 'Connecting…'];
    case 'disconnected':
      return ['warning', 'Disconnected. Reconnecting…'];
    case 'refused':
      return ['warning', connection.message];
    case 'ended':
      return connection.deleted ? ['warning', 'Deleted'] : exitState(connection.exit_code);
    case 'live': {
      const reach = status && describeReach(status);
      if (reach) {
        return ['warning', reach];
      }
      if (asks) {
        return ['asking', QUESTIONS[asks]];
      }
      return isCommand || !status ? ['running', 'Running'] : terminalState(status);
    }
  }
}

function terminalState({ state, busy, exit_code, last_exit_code }: ITerminalStatus): State {
  if (state !== 'running') {
    const [tone, text] = exitState(exit_code);
    return [tone, exit_code === null ? text : `Ended · ${text}`];
  }
  if (busy) {
    return ['running', 'Running'];
  }
  return last_exit_code ? ['failure', `Ready · Exit code ${last_exit_code}`] : ['idle', 'Ready'];
}

function exitState(code: number | null): State {
  return [code === null ? 'warning' : code === 0 ? 'success' : 'failure', describeExit(code)];
}

function describeExit(code: number | null): string {
  if (code === null) {
    return 'Ended with no exit code';
  }
  return code < 0 ? `Killed by signal ${-code}` : `Exit code ${code}`;
}
