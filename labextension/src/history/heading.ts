/** The bar over a transcript that names the command whose lines are in view. */

import { copyIcon, notebookIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { Command } from '../api/generated';
import { element } from '../dom';
import { iconButton, rowButton } from '../lists/controls';
import { clock, details, outcome } from '../lists/format';
import { describeDuration, describeSender } from '../wording';

const HOST_LIMIT = 10_000;
/** Enough for most that have begun or ended since the last reading. */
const LATEST = 20;

/** The last line of its own text. */
export function echoLine({ first_line }: Command): number {
  return first_line - 1;
}

export class Heading {
  readonly node = element('div', 'jp-pty-transcript-command');
  /** Newest first. */
  private all: Command[] = [];
  private shown: string | null = null;

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
    private readonly terminal: string,
    private readonly goTo: (line: number) => void,
  ) {}

  async refresh(signal: AbortSignal): Promise<void> {
    const { terminal } = this;
    const newest = async (limit: number) =>
      (await this.model.call('list_commands', { terminal, limit }, signal)).commands;
    const latest = await newest(LATEST);
    const index = this.all.findIndex(({ id }) => id === latest.at(-1)?.id);
    if (latest.length < LATEST) {
      this.all = latest;
    } else {
      this.all = index < 0 ? await newest(HOST_LIMIT) : [...latest, ...this.all.slice(index + 1)];
    }
  }

  find(id: number): Command | undefined {
    return this.all.find((command) => command.id === id);
  }

  /** Those that were entered on these lines, newest first. */
  enteredOn(first: number, last: number): Command[] {
    return this.all.filter((command) => first <= echoLine(command) && echoLine(command) <= last);
  }

  showLine(line: number): void {
    const holdsLine = (command: Command, echoLines: number) =>
      command.first_line - echoLines <= line && line <= (command.last_line ?? Infinity);
    const command =
      this.all.find((each) => holdsLine(each, 1)) ??
      this.all.find((each) => holdsLine(each, each.command.split('\n').length));
    const version = [command?.id, command?.last_line].join();
    if (version !== this.shown) {
      this.shown = version;
      this.node.replaceChildren(
        ...(command ? this.describe(command) : [details('Between commands')]),
      );
    }
  }

  private describe(command: Command): HTMLElement[] {
    const args = { command: { ...command, terminal: this.terminal } };
    const act = (id: string) => () => void this.commands.execute(id, args);
    const name = rowButton('jp-pty-transcript-link', [command.command], () =>
      this.goTo(echoLine(command)),
    );
    name.title = `Go to the start of ${command.command}`;
    const { started, duration, cwd } = command;
    const took = duration === null ? null : describeDuration(duration);
    return [
      name,
      outcome(command.exit_code, command.last_line === null),
      details(describeSender(command), clock(started), took, cwd),
      iconButton('Copy output', copyIcon, act(CommandIDs.copyOutput)),
      iconButton('Insert as a notebook cell', notebookIcon, act(CommandIDs.insertCell)),
    ];
  }
}
