/** What the page knows of the host. One feed keeps it current; nothing polls. */

import { PageConfig } from '@jupyterlab/coreutils';
import type { ServerConnection } from '@jupyterlab/services';
import { PromiseDelegate, Token } from '@lumino/coreutils';
import { Signal } from '@lumino/signaling';
import type { ISignal } from '@lumino/signaling';

import { followFeed } from './feed';
import type { FeedMessage } from './feed';
import { callOperation } from './rest';
import type { Arguments, Operation, Result } from './rest';
import type { Alert, Event, Layout, Panes, Terminal } from './generated';

export { PtyError } from './rest';

export interface IPtyModel {
  /** False when the server does not have the extension: add nothing to the page then. */
  readonly enabled: boolean;
  /** The server's root folder, absolute. */
  readonly root: string;
  /** Resolves once the first attempt to connect has brought the terminals, or has failed. */
  readonly ready: Promise<void>;
  /** Events that happen while it is false are not sent later: `list_events` has them. */
  readonly connected: boolean;
  /** Why the server refused the feed, if it said. */
  readonly refusal: string | null;
  readonly connectionChanged: ISignal<IPtyModel, boolean>;
  /** By id, oldest first. A terminal that changes is replaced by a new object. */
  readonly terminals: ReadonlyMap<string, Terminal>;
  readonly terminalsChanged: ISignal<IPtyModel, void>;
  readonly eventsReceived: ISignal<IPtyModel, Event[]>;
  /** The unread ones, oldest first. */
  readonly alerts: readonly Alert[];
  readonly alertsChanged: ISignal<IPtyModel, void>;
  /** Its revision is -1 until the host's grid has arrived. */
  readonly panes: Panes;
  readonly panesChanged: ISignal<IPtyModel, Panes>;
  readonly layouts: readonly Layout[];
  readonly layoutsChanged: ISignal<IPtyModel, void>;
  readonly checkpointsChanged: ISignal<IPtyModel, void>;
  /** A list that the page must fetch again, such as `workspaces`. */
  readonly listChanged: ISignal<IPtyModel, string>;
  /** Results name a terminal by its name, and commands by its id. */
  find(nameOrId: string): Terminal | undefined;
  /** Throws a `PtyError`. */
  call<Name extends Operation>(
    name: Name,
    args: Arguments<Name>,
    signal?: AbortSignal,
  ): Promise<Result<Name>>;
}

export const IPtyModel = new Token<IPtyModel>(
  'jupyter-pty:IPtyModel',
  'The terminals, events and grid of jupyter-pty, and the way to its operations.',
);

export class PtyModel implements IPtyModel {
  readonly enabled = PageConfig.getOption('ptyEnabled').toLowerCase() === 'true';
  readonly root = PageConfig.getOption('ptyRoot');
  readonly terminals = new Map<string, Terminal>();
  connected = false;
  refusal: string | null = null;
  panes: Panes = { panes: [], focused: null, tree: null, revision: -1 };
  layouts: Layout[] = [];
  alerts: Alert[] = [];
  readonly connectionChanged = new Signal<this, boolean>(this);
  readonly terminalsChanged = new Signal<this, void>(this);
  readonly eventsReceived = new Signal<this, Event[]>(this);
  readonly alertsChanged = new Signal<this, void>(this);
  readonly panesChanged = new Signal<this, Panes>(this);
  readonly layoutsChanged = new Signal<this, void>(this);
  readonly checkpointsChanged = new Signal<this, void>(this);
  readonly listChanged = new Signal<this, string>(this);
  private revisions: Record<string, number> = {};
  private readonly firstAttempt = new PromiseDelegate<void>();
  readonly ready = this.firstAttempt.promise;

  constructor(private readonly server: ServerConnection.ISettings) {
    if (this.enabled) {
      followFeed(server, {
        message: (message) => this.onMessage(message),
        closed: () => this.setConnected(false),
      });
    } else {
      this.firstAttempt.resolve();
    }
  }

  find(nameOrId: string): Terminal | undefined {
    const { terminals } = this;
    return terminals.get(nameOrId) ?? [...terminals.values()].find(({ name }) => name === nameOrId);
  }

  call<Name extends Operation>(name: Name, args: Arguments<Name>, signal?: AbortSignal) {
    return callOperation(this.server, name, args, signal);
  }

  private onMessage(message: FeedMessage): void {
    switch (message.type) {
      case 'terminals':
        if (message.all) {
          this.terminals.clear();
        }
        message.removed.forEach((id) => this.terminals.delete(id));
        message.changed.forEach((terminal) => this.terminals.set(terminal.id, terminal));
        this.setConnected(true);
        this.terminalsChanged.emit();
        break;
      case 'panes':
        this.panes = message.panes;
        this.panesChanged.emit(message.panes);
        break;
      case 'layouts':
        this.layouts = message.layouts;
        this.layoutsChanged.emit();
        break;
      case 'checkpoints':
        this.checkpointsChanged.emit();
        break;
      case 'revisions':
        Object.entries(message.revisions)
          .filter(([subject, revision]) => revision !== this.revisions[subject])
          .forEach(([subject]) => this.listChanged.emit(subject));
        this.revisions = message.revisions;
        break;
      case 'alerts':
        this.alerts = message.alerts;
        this.alertsChanged.emit();
        break;
      case 'events':
        this.eventsReceived.emit(message.events);
        break;
      case 'error':
        this.refusal = message.message;
        this.connectionChanged.emit(this.connected);
        break;
    }
  }

  private setConnected(connected: boolean): void {
    this.firstAttempt.resolve();
    if (connected !== this.connected) {
      this.connected = connected;
      this.refusal = null;
      this.revisions = {};
      this.connectionChanged.emit(connected);
    }
  }
}
