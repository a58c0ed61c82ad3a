/** The panel's way into the inspector: where it sends, and the latest things to ask about. */

import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { PASSIVE } from '../api/rest';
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
  /** Nothing tells of a change to the settings, so it asks again while it is in sight. */
  protected override readonly rest = 2000;

  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, 'inspector', 'jp-pty-subject-list');
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { model } = this;
    const [setup, { commands }, events] = await Promise.all([
      model.call('preview_question', { text: '', ...PASSIVE }, signal),
      model.call('list_commands', { failed: true, limit: MOST_ROWS, ...PASSIVE }, signal),
      listWatchEvents(model, { limit: 5 * MOST_ROWS, ...PASSIVE }, signal),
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
      ? `Questions go to ${setup.model || 'the model'} at ${setup.endpoint}, once you send them.`
      : OFF;
    const hint = rows.length ? '' : ' Failed commands and captures are listed here.';
    this.present(
      rows.map((subject) => this.row(subject)),
      status + hint,
    );
    this.refresh();
  }

  private row({ name, place, time, args }: Subject): Row {
    return item(JSON.stringify(args), {
      version: JSON.stringify([name, place]),
      name,
      note: clock(time),
      place: [place],
      tooltip: 'Open in the inspector',
      open: () => this.commands.execute(CommandIDs.inspect, args),
    });
  }
}
