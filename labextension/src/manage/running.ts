/** Our section of Lab's Running tab. */

import type { IRunningSessions } from '@jupyterlab/running';
import type { CommandRegistry } from '@lumino/commands';
import { Signal } from '@lumino/signaling';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Terminal } from '../api/generated';
import { reportFailure } from '../failures';
import { ptyIcon } from '../icons';

export class RunningTerminals implements IRunningSessions.IManager {
  readonly name = 'Persistent Terminals';
  readonly shutdownLabel = 'Kill';
  readonly shutdownAllLabel = 'Kill All';
  readonly shutdownAllConfirmationText =
    "End every persistent terminal and what it is running, agents' too? Their history stays.";
  readonly runningChanged = new Signal<this, void>(this);
  private listed = '';

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    model.terminalsChanged.connect(() => {
      // Lab draws the whole list anew, so it is not told of each command.
      const listed = JSON.stringify(this.live().map(({ id, name }) => [id, name]));
      if (listed !== this.listed) {
        this.listed = listed;
        this.refreshRunning();
      }
    });
  }

  running(): IRunningSessions.IRunningItem[] {
    return this.live().map(({ id, name }) => ({
      className: 'jp-pty-running', // By this, `guardClicks` knows the row for ours.
      icon: () => ptyIcon,
      label: () => name,
      open: () => void this.commands.execute(CommandIDs.open, { terminal: id }),
      shutdown: () => void this.commands.execute(CommandIDs.kill, { terminal: id }),
    }));
  }

  shutdownAll(): void {
    const kills = this.live().map(({ id }) => this.model.call('kill_terminal', { terminal: id }));
    Promise.all(kills).catch(reportFailure);
  }

  refreshRunning(): void {
    this.runningChanged.emit();
  }

  /** Lab lists its own terminals already. */
  private live(): Terminal[] {
    return [...this.model.terminals.values()].filter(
      ({ state, stock }) => state === 'running' && stock === null,
    );
  }
}
