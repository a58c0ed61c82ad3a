/** Counts what agents have done since the person last looked at the feed. */

import type { IStateDB } from '@jupyterlab/statedb';

import type { Event } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { MOST_COUNTED } from '../panel/panel';

const KEY = 'jupyter-pty:activity-seen';
/** A command has two events, and counts once. */
const MOST_EVENTS = 2 * (MOST_COUNTED + 1);

export class Unseen {
  private seen = 0;
  private ids: number[] = [];

  constructor(
    private readonly model: IPtyModel,
    private readonly state: IStateDB | null,
    private readonly show?: (count: number) => void,
  ) {
    void this.start();
  }

  markSeen(id: number): void {
    if (id > this.seen) {
      this.seen = id;
      void this.state?.save(KEY, id);
      this.add([]);
    }
  }

  private async start(): Promise<void> {
    this.seen = Math.max(this.seen, Number((await this.state?.fetch(KEY)) ?? 0));
    this.model.eventsReceived.connect((_, events) => this.add(events));
    this.model.connectionChanged.connect(() => this.catchUp());
    this.catchUp();
  }

  private catchUp(): void {
    if (this.model.connected) {
      this.model.call('list_events', { source: 'agent', limit: MOST_EVENTS }).then(
        ({ events, last_id }) => {
          // A new history counts from the start again.
          this.seen = last_id < this.seen ? 0 : this.seen;
          this.add(events);
        },
        // The connection has gone again, and its return asks anew.
        () => undefined,
      );
    }
  }

  private add(events: Event[]): void {
    const acts = events.filter(
      ({ source, kind, action }) =>
        source === 'agent' && !(kind === 'command' && action === 'finished'),
    );
    const ids = new Set([...this.ids, ...acts.map(({ id }) => id)]);
    this.ids = [...ids].filter((id) => id > this.seen).slice(-MOST_EVENTS);
    this.show?.(this.ids.length);
  }
}
