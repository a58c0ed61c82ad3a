/**
 * Which row each command is on.
 *
 * The stream says where a command begins while we watch. Those already in a snapshot are found by
 * counting lines up from its cursor. Clearing the screen upsets that count, so such a command is
 * marked only if its text is where the count says: no mark is better than a wrong one.
 */

import type { IMarker, Terminal as Xterm } from '@xterm/xterm';

import type { Command } from '../api/generated';
import { cursorRow, echoRow, linesUpFrom } from './rows';

export interface IMark {
  command: Command;
  /** It follows its row through scrolling and reflow, and is disposed when the row is erased. */
  readonly marker: IMarker;
}

export class CommandMarks {
  private readonly marks = new Map<number, IMark>();
  /** Ends that were seen before their command had a mark. */
  private readonly earlyEnds = new Map<number, Command>();
  private snapshot = new AbortController();

  constructor(
    private readonly xterm: Xterm,
    private readonly listCommands: (signal: AbortSignal) => Promise<Command[]>,
    private readonly onChange: () => void,
  ) {}

  /** From top to bottom. */
  get all(): IMark[] {
    return [...this.marks.values()].sort((one, other) => one.marker.line - other.marker.line);
  }

  onCommand(command: Command, ended: boolean): void {
    const mark = this.marks.get(command.id);
    const { normal, active } = this.xterm.buffer;
    if (mark) {
      mark.command = command;
    } else if (ended) {
      this.earlyEnds.set(command.id, command);
    } else if (active.type === 'normal') {
      const outputRow = cursorRow(normal);
      const [rowAbove = 0] = linesUpFrom(normal, outputRow - 1);
      this.add(command, echoRow(normal, outputRow, command) ?? rowAbove);
    }
    this.onChange();
  }

  onRepainted(cursorLine: number): void {
    this.clear();
    this.snapshot = new AbortController();
    const { signal } = this.snapshot;
    const row = cursorRow(this.xterm.buffer.normal);
    this.onNormalScreen(signal, () => {
      const anchor = this.markerAt(row);
      this.listCommands(signal).then(
        (commands) =>
          this.onNormalScreen(signal, () => this.addEarlier(commands, anchor, cursorLine)),
        // The stream has been cut as well, and its next snapshot asks again.
        () => anchor.dispose(),
      );
    });
    this.onChange();
  }

  clear(): void {
    this.snapshot.abort();
    this.earlyEnds.clear();
    this.marks.forEach(({ marker }) => marker.dispose());
  }

  private addEarlier(commands: Command[], anchor: IMarker, anchorLine: number): void {
    const { normal } = this.xterm.buffer;
    const rows = [...linesUpFrom(normal, anchor.line)];
    anchor.dispose();
    for (const command of commands) {
      const outputRow = rows[anchorLine - command.first_line];
      const row = outputRow === undefined ? null : echoRow(normal, outputRow, command);
      if (row !== null && !this.marks.has(command.id)) {
        this.add(this.earlyEnds.get(command.id) ?? command, row);
      }
    }
    this.onChange();
  }

  private add(command: Command, row: number): void {
    const marker = this.markerAt(row);
    this.marks.set(command.id, { command, marker });
    marker.onDispose(() => this.marks.delete(command.id));
  }

  private markerAt(row: number): IMarker {
    return this.xterm.registerMarker(row - cursorRow(this.xterm.buffer.normal));
  }

  /** xterm puts markers only on the screen that is up, so this waits out a full-screen program. */
  private onNormalScreen(signal: AbortSignal, action: () => void): void {
    const { buffer } = this.xterm;
    if (signal.aborted) {
      return;
    }
    if (buffer.active.type === 'normal') {
      action();
      return;
    }
    const waiting = buffer.onBufferChange(() => {
      waiting.dispose();
      this.onNormalScreen(signal, action);
    });
  }
}
