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

export interface IBlock {
  command: Command;
  /** The row on which it was entered, or -1 if that is no longer there. */
  top: number;
  /** The row after its last. */
  end: number;
}

interface IMark {
  command: Command;
  /** It follows its row through scrolling and reflow, and is disposed when the row is erased. */
  readonly marker: IMarker | null;
  /** The command after it has no mark, so where its output ends is not known. */
  isOpenEnded: boolean;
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
  blocks(): IBlock[] {
    const { normal } = this.xterm.buffer;
    const [promptRow = 0] = linesUpFrom(normal, cursorRow(normal));
    const marks = this.withoutLost();
    return marks.map(({ command, marker, isOpenEnded }, index) => {
      const top = marker?.line ?? -1;
      const end =
        marks[index + 1]?.marker?.line ?? (command.duration === null ? Infinity : promptRow);
      return { command, top, end: isOpenEnded ? top + 1 : end };
    });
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
    this.marks.forEach(({ marker }) => marker?.dispose());
    this.marks.clear();
  }

  /** Of the commands that have lost their row, the one before all others owns the rows at the top. */
  private withoutLost(): IMark[] {
    const hasRow = (mark?: IMark) => mark?.marker?.isDisposed === false;
    const marks = [...this.marks.values()].sort((one, other) => one.command.id - other.command.id);
    const owner = marks.some(hasRow) ? marks[marks.findIndex(hasRow) - 1] : marks.at(-1);
    marks.forEach((mark, index) => {
      const earlier = marks[index - 1];
      if (!hasRow(mark) && mark !== owner) {
        this.marks.delete(mark.command.id);
        if (earlier) {
          earlier.isOpenEnded = true;
        }
      }
    });
    return marks.filter(({ command }) => this.marks.has(command.id));
  }

  /** `commands` are the newest first. */
  private addEarlier(commands: Command[], anchor: IMarker, anchorLine: number): void {
    const { normal } = this.xterm.buffer;
    const rows = [...linesUpFrom(normal, anchor.line)];
    const hasText = rows.map((row) => normal.getLine(row)?.translateToString().trim());
    anchor.dispose();
    let known = { index: 0, line: anchorLine };
    let isOpenEnded = false;
    for (const command of commands.filter(({ first_line }) => first_line <= anchorLine)) {
      const lines = known.line - command.first_line;
      let index = known.index + lines;
      const echo = () => echoRow(normal, rows[index] ?? 0, command);
      // An image takes rows that are no lines, so only those with text are sure to count.
      let sure = hasText.slice(known.index + 1, index + 1).filter(Boolean).length;
      const isShort = echo() === null;
      while (
        isShort &&
        index < rows.length - 1 &&
        (!hasText[index + 1] || (sure < lines && echo() === null))
      ) {
        sure += hasText[++index] ? 1 : 0;
      }
      const row = echo();
      if (row !== null) {
        known = { index, line: command.first_line };
        this.add(command, row, isOpenEnded);
      } else if (index >= rows.length - 1) {
        this.add(command, null, isOpenEnded);
        break;
      }
      isOpenEnded = row === null;
    }
    this.onChange();
  }

  private add(command: Command, row: number | null, isOpenEnded = false): void {
    if (!this.marks.has(command.id)) {
      this.marks.set(command.id, {
        command: this.earlyEnds.get(command.id) ?? command,
        marker: row === null ? null : this.markerAt(row),
        isOpenEnded,
      });
    }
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
