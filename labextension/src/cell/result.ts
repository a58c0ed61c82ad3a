/** The saved form of a command that ended with no kernel listening. */

import type { IEnd } from '../stream/protocol';
import { TerminalStream } from '../stream/stream';
import type { IStreamSource } from '../stream/stream';
import type { Emulator } from '../view/emulator';
import { describeExit } from '../view/status';
import { escapeHtml, linesFromEnd } from './lines';
import type { ILine } from './lines';

const MOST_LINES = 1000;
const MOST_CHARACTERS = 60_000;
/** The host replays at most twice this, so a longer replay may have lost its start. */
const SURELY_WHOLE_BYTES = 2 ** 17;

interface IReplay extends IEnd {
  bytes: number;
}

/** An output's data, or null if the command can no longer be read. */
export async function readResult(
  source: IStreamSource,
  name: string,
): Promise<Record<string, string> | null> {
  // The view's own emulator will not do: it has the whole screen, earlier commands included, if
  // it attached while a full-screen program was up.
  const emulator = new (await import('../view/emulator')).Emulator();
  try {
    const replay = await replayInto(emulator, source);
    if (!replay) {
      return null;
    }
    await emulator.drained();
    const { lines, isWhole } = lastLines(emulator);
    const notes = [describeExit(replay.exit_code).toLowerCase()];
    if (!isWhole || replay.bytes > SURELY_WHOLE_BYTES) {
      notes.push(`only the end is shown; terminal ${name} has it all`);
    }
    return toData(lines, notes.join(' · '));
  } finally {
    emulator.dispose();
  }
}

function replayInto(emulator: Emulator, source: IStreamSource): Promise<IReplay | null> {
  let bytes = 0;
  return new Promise((resolve) => {
    const stream: TerminalStream = new TerminalStream(
      { ...source, readOnly: true },
      {
        connection(connection) {
          if (connection.kind !== 'live') {
            stream.dispose();
            const hasEnded = connection.kind === 'ended' && !connection.deleted;
            resolve(hasEnded ? { exit_code: connection.exit_code, bytes } : null);
          }
        },
        status: (status) => emulator.resize(status),
        snapshot: (size) => emulator.reset(size),
        output(data, onDrawn) {
          bytes += data.length;
          emulator.write(data, onDrawn);
        },
      },
    );
  });
}

function lastLines({ xterm }: Emulator): { lines: ILine[]; isWhole: boolean } {
  const lines: ILine[] = [];
  let room = MOST_CHARACTERS;
  for (const line of linesFromEnd(xterm.buffer.normal)) {
    if (line.html.length > room || lines.length === MOST_LINES) {
      // One line may be longer than all the room there is.
      const text = line.text.slice(-MOST_CHARACTERS / 8);
      return { lines: lines.length ? lines : [{ text, html: escapeHtml(text) }], isWhole: false };
    }
    room -= line.html.length;
    lines.unshift(line);
  }
  return { lines, isWhole: true };
}

function toData(lines: ILine[], note: string): Record<string, string> {
  // A parser drops the first newline in a <pre>, so one is given for it to drop.
  const html = lines.map((line) => `\n${line.html}`).join('');
  return {
    'text/plain': [...lines.map((line) => line.text), `[${note}]`].join('\n'),
    'text/html':
      `<div class="jp-pty-output"><pre style="margin:0;white-space:pre-wrap">${html}</pre>` +
      `<div class="jp-pty-note" style="opacity:0.7">${escapeHtml(note)}</div></div>`,
  };
}
