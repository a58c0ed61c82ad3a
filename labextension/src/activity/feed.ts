/** What agents have done and are doing, newest first. */

import type { IPtyModel } from '../api/model';
import type { Event, Source } from '../api/generated';
import { element } from '../dom';
import { Choice } from '../lists/controls';
import { clock, counted, details, outcome } from '../lists/format';
import { entry, FilteredList } from '../lists/filtered';
import type { OpenOutput } from '../lists/filtered';
import { isWatchEvent } from '../watches/events';
import { describeDuration, describeSender } from '../wording';

const PAGE_SIZE = 200;
const SOURCES = { agent: 'Agents', '': 'Everyone' };

export class ActivityFeed extends FilteredList {
  private readonly source = new Choice('Source', Object.entries(SOURCES), () => this.refilter());
  /** Oldest first. */
  private events: Event[] = [];

  constructor(
    model: IPtyModel,
    private readonly openOutput: OpenOutput,
    /** Called with the id of the newest event that it shows. */
    private readonly onSeen: (id: number) => void,
  ) {
    super(model, PAGE_SIZE);
    this.addClass('jp-pty-activity');
    this.source.value = 'agent';
    this.setFilters(this.source.node, this.terminal.node);
    model.eventsReceived.connect((_, events) => {
      if (this.isInSight) {
        this.showEvents([...this.events, ...events]);
      } else {
        this.refresh();
      }
    }, this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const args = {
      source: this.source.value as Source | null,
      terminal: this.terminal.value,
      limit: this.limit,
    };
    const reply = await this.model.call('list_events', args, signal);
    // The feed may have run ahead of the reply.
    this.showEvents([...reply.events, ...this.events.filter(({ id }) => id > reply.last_id)]);
  }

  private showEvents(events: Event[]): void {
    const source = this.source.value;
    const terminal = this.model.terminals.get(this.terminal.value ?? '')?.name;
    this.events = [...new Map(events.map((event) => [event.id, event])).values()]
      .filter((event) => !source || event.source === source)
      .filter((event) => !terminal || event.terminal === terminal)
      .slice(-this.limit);
    const rows = oneForEachCommand(this.events)
      .reverse()
      .map((event) => ({
        key: keyOf(event),
        version: JSON.stringify([event.id, event.terminal, event.text]),
        render: () => this.render(event),
      }));
    if (!terminal) {
      this.onSeen(this.events.at(-1)?.id ?? 0);
    }
    const ifEmpty = 'What agents do shows here as it happens.';
    this.presentNewest(rows, this.events.length, counted(rows.length, 'event'), ifEmpty);
  }

  private render(event: Event): HTMLElement {
    const { kind, terminal, text, exit_code: exitCode } = event;
    const isCommand = kind === 'command';
    const running = isCommand && event.action === 'started';
    const what = element(
      'span',
      'jp-pty-entry-text',
      element('strong', '', isWatchEvent(event) ? event.label : describeSender(event)),
      element('span', 'jp-pty-activity-action', ` ${verb(event)} `),
      element(isCommand || event.action === 'password' ? 'code' : 'span', '', text),
    );
    what.title = text;
    const took = event.duration === null ? null : describeDuration(event.duration);
    return entry(
      [
        what,
        ...(isCommand || exitCode !== null ? [outcome(exitCode, running)] : []),
        details(clock(event.time), terminal, took),
      ],
      terminal === null ? null : () => this.openOutput(terminal, event.line),
    );
  }
}

/** A command's end takes the place, and the time, of its start. */
function oneForEachCommand(events: Event[]): Event[] {
  const rows = new Map<string, Event>();
  for (const event of events) {
    const key = keyOf(event);
    rows.set(key, { ...event, time: rows.get(key)?.time ?? event.time });
  }
  return [...rows.values()];
}

function keyOf({ kind, id, command_id }: Event): string {
  return kind === 'command' ? `command ${command_id ?? 0}` : String(id);
}

function verb({ kind, action }: Event): string {
  switch (kind) {
    case 'command':
      return action === 'started' ? 'started' : 'ran';
    case 'input':
      return action === 'password' ? 'got a password prompt from' : action;
    case 'tool':
      return `used ${action}`;
    case 'terminal':
      return `${kind} ${action}`;
    case 'watch':
    case 'agent':
      return action;
  }
}
