/** The panel's way into the inspector: where it sends, and the latest things to ask about. */

import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Event } from '../api/generated';
import { clock } from '../lists/format';
import type { Row } from '../lists/rows';
import { item, Section } from '../panel/section';
import { listWatchEvents } from '../watches/events';
import { OFF } from './pane';

const MOST_ROWS = 10;

interface Subject {
  name: string;
  place: string;
  time: number;
  args: Record<string, number>;
}

export class SubjectList extends Section {
  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, 'inspector', 'jp-pty-subject-list');
    model.eventsReceived.connect((_, events) => events.some(isNews) && this.refresh(), this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { model } = this;
    const [setup, { commands }, events] = await Promise.all([
      model.call('preview_question', { text: '' }, signal),
      model.call('list_commands', { failed: true, limit: MOST_ROWS }, signal),
      listWatchEvents(model, { limit: 5 * MOST_ROWS }, signal),
    ]);
    const subjects: Subject[] = [
      ...commands.map(({ id, command, terminal, exit_code, started, duration }) => ({
        name: command,
        place: `${terminal}, exit code ${exit_code ?? 'unknown'}`,
        time: started + (duration ?? 0),
        args: { command: id },
      })),
      ...events
        .filter(({ action }) => action === 'captured')
        .map(({ id, label, terminal, text, time }) => ({
          name: label,
          place: `${terminal}, captured ${text}`,
          time,
          args: { event: id },
        })),
    ];
    const rows = subjects.sort((a, b) => b.time - a.time).slice(0, MOST_ROWS);
    const status = setup.endpoint
      ? `Asks ${setup.model || 'the model'} at ${setup.endpoint}.`
      : OFF;
    const hint = rows.length ? '' : ' Failed commands and captures are listed here.';
    this.present(
      rows.map((subject) => this.row(subject)),
      status + hint,
    );
  }

  private row({ name, place, time, args }: Subject): Row {
    return item(JSON.stringify(args), {
      name,
      note: clock(time),
      place: [place],
      tooltip: 'Open in the inspector',
      open: () => this.commands.execute(CommandIDs.inspect, args),
    });
  }
}

function isNews({ kind, action, exit_code }: Event): boolean {
  return kind === 'command'
    ? action === 'finished' && exit_code !== 0
    : ['captured', 'renamed', 'deleted', 'redacted'].includes(action);
}
