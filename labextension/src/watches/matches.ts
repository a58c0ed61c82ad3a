/** What the watches have matched, newest first. */

import { codeIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { reportFailure } from '../failures';
import { inspectorIcon } from '../inspector/icon';
import { Choice, iconButton } from '../lists/controls';
import { clock, counted, details } from '../lists/format';
import { entry, FilteredList } from '../lists/filtered';
import { describePlace, isWatchEvent, listWatchEvents, WatchCommandIDs } from './events';
import type { WatchEvent } from './events';

const PAGE_SIZE = 200;
const ALL = ['', 'All watches'] as const;

export class MatchList extends FilteredList {
  private readonly choice = new Choice('Watch', [ALL], () => this.narrowToWatch(this.choice.value));
  private watch: string | null = null;

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, PAGE_SIZE);
    this.setFilters(this.choice.node, this.terminal.node);
    model.listChanged.connect((_, subject) => subject === 'watches' && this.refresh(), this);
    model.eventsReceived.connect((_, events) => events.some(isWatchEvent) && this.refresh(), this);
  }

  narrowToWatch(watch: string | null): void {
    this.watch = watch;
    this.refilter();
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { model, limit } = this;
    const { watches } = await model.call('list_watches', {}, signal);
    this.choice.offer([ALL, ...watches.map(({ id, label }) => [id, label] as const)]);
    this.choice.value = this.watch;
    const filters = { watch: this.choice.value, terminal: this.terminal.value, limit };
    const events = await listWatchEvents(model, filters, signal);
    const place = ({ watch, terminal, line }: WatchEvent) =>
      JSON.stringify([watch, terminal, line]);
    const isCapture = ({ action }: WatchEvent) => action === 'captured';
    const captures = new Map(events.filter(isCapture).map((event) => [place(event), event]));
    const rows = events
      .filter((event) => !isCapture(event))
      .reverse()
      .map((event) => {
        const capture = event.action === 'matched' ? captures.get(place(event)) : undefined;
        return {
          key: String(event.id),
          version: JSON.stringify([event.terminal, event.text, capture?.id]),
          render: () => this.render(event, capture),
        };
      });
    const matched = events.filter(({ action }) => action === 'matched').length;
    const count = counted(matched, 'match', 'matches');
    this.presentNewest(rows, events.length, count, 'Lines that a watch matches show here.');
  }

  private render(event: WatchEvent, capture?: WatchEvent): HTMLElement {
    const { action, label, terminal, line, dropped } = event;
    const isMatch = action === 'matched';
    const text = element('span', isMatch ? 'jp-pty-entry-code' : 'jp-pty-entry-text', event.text);
    text.title = event.text;
    const facts = details(
      label,
      describePlace(event),
      clock(event.time),
      capture ? `captured ${capture.text}` : null,
      isMatch && dropped ? `after ${dropped.toLocaleString('en')} that came too fast` : null,
    );
    const run = (command: string, args: Record<string, string | number>) => () => {
      this.commands.execute(command, args).catch(reportFailure);
    };
    const shown = { event: (capture ?? event).id };
    const view = iconButton('View the capture', codeIcon, run(WatchCommandIDs.viewCapture, shown));
    const ask = iconButton('Ask the inspector', inspectorIcon, run(CommandIDs.inspect, shown));
    return entry(
      [text, facts],
      run(CommandIDs.openTranscript, { terminal, line }),
      ...(capture ? [view] : []),
      ...(isMatch ? [ask] : []),
    );
  }
}
