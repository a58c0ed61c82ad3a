/** Finds commands among the emulator's rows. A long line takes several rows, but one line number. */

import type { IBuffer } from '@xterm/xterm';

import type { Command } from '../api/generated';

/** Enough to tell commands apart, and short of where a shell might wrap or shorten one. */
const TELLING_LENGTH = 20;

export function cursorRow(buffer: IBuffer): number {
  return buffer.baseY + buffer.cursorY;
}

/** The first row of the line that holds `row`, then that of each line above it. */
export function* linesUpFrom(buffer: IBuffer, row: number): Generator<number> {
  for (; row >= 0; row -= 1) {
    if (row === 0 || !buffer.getLine(row)?.isWrapped) {
      yield row;
    }
  }
}

/** The row on which a command was entered, given the one on which its output begins. */
export function echoRow(buffer: IBuffer, outputRow: number, { command }: Command): number | null {
  const lines = command.trim().split('\n');
  const opening = withoutSpaces(lines[0] ?? '').slice(0, TELLING_LENGTH);
  // Some prompts leave an empty line under the command.
  let tries = lines.length + 1;
  for (const row of linesUpFrom(buffer, outputRow - 1)) {
    if (withoutSpaces(lineText(buffer, row)).includes(opening)) {
      return row;
    }
    if (--tries === 0) {
      break;
    }
  }
  return null;
}

function lineText(buffer: IBuffer, firstRow: number): string {
  let text = '';
  for (let row = firstRow; row === firstRow || buffer.getLine(row)?.isWrapped; row += 1) {
    text += buffer.getLine(row)?.translateToString() ?? '';
  }
  return text;
}

/** Tabs and wrapping both change the spaces. */
function withoutSpaces(text: string): string {
  return text.replace(/\s/g, '');
}
