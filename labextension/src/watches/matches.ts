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
import { HostList } from '../lists/list';
import { entry } from '../lists/rows';
import { describePlace, isWatchEvent, listWatchEvents, WatchCommandIDs } from './events';
import type { WatchEvent } from './events';

const PAGE_SIZE = 200;
const HOST_LIMIT = 10_000;
const ALL = ['', 'All watches'] as const;

export class MatchList extends HostList {
  private readonly choice = new Choice('Watch', [ALL], () => this.narrowToWatch(this.choice.value));
  private watch: string | null = null;
  private limit = PAGE_SIZE;
  private loading = 0;
  private hasNews = false;

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model);
    this.setFilters(this.choice.node, this.terminal.node);
    model.listChanged.connect((_, subject) => subject === 'watches' && this.refresh(), this);
    model.eventsReceived.connect((_, events) => {
      // A request is let finish, or a steady run of matches would abort every one.
      this.hasNews ||= events.some(isWatchEvent);
      this.catchUp();
    }, this);
  }

  narrowToWatch(watch: string | null): void {
    this.watch = watch;
    this.restart();
  }

  protected async load(signal: AbortSignal): Promise<void> {
    this.loading++;
    try {
      await this.fetch(signal);
    } finally {
      this.loading--;
      this.catchUp();
    }
  }

  protected extend(signal: AbortSignal): Promise<void> {
    this.limit = Math.min(2 * this.limit, HOST_LIMIT);
    return this.load(signal);
  }

  private catchUp(): void {
    if (this.hasNews && !this.loading) {
      this.hasNews = false;
      this.refresh();
    }
  }

  private async fetch(signal: AbortSignal): Promise<void> {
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
          key: JSON.stringify([event.id, event.terminal, event.text, capture?.id]),
          render: () => this.render(event, capture),
        };
      });
    const matched = events.filter(({ action }) => action === 'matched').length;
    const count = counted(matched, 'match', 'matches');
    if (events.length === limit) {
      this.present(rows, `The newest ${count}`, limit < HOST_LIMIT);
    } else {
      this.present(rows, rows.length ? count : 'Lines that a watch matches show here.');
    }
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
