/** Makes links of the paths in a terminal's rows, if their files exist. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IBufferCellPosition, ILink, ILinkProvider, Terminal as Xterm } from '@xterm/xterm';

import { CommandIDs } from '../api/commands';
import { linesUpFrom } from '../tabs/rows';
import { IS_MAC } from '../view/keys';
import { findFile } from './files';
import type { IFilePlace } from './files';
import { findMentions } from './mentions';

/** Each path costs a request, so the pointer must rest on its row for this long. */
const REST_MS = 80;
/** The most paths to look up for one line, or for one command. */
const MOST_PATHS = 20;
/** How far to read from a row of a long line, or up from the end of a command. */
const MOST_ROWS = 200;

interface ICandidate extends IFilePlace {
  range: ILink['range'];
}

export class FileLinks implements ILinkProvider {
  private timer: number | undefined;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly xterm: Xterm,
    /** Where the command that printed a row ran. */
    private readonly folderAt: (row: number) => string,
  ) {
    xterm.registerLinkProvider(this);
  }

  provideLinks(y: number, callback: (links: ILink[] | undefined) => void): void {
    window.clearTimeout(this.timer);
    const [first = 0] = linesUpFrom(this.xterm.buffer.active, y - 1);
    const onRow = this.candidates(Math.max(first, y - MOST_ROWS / 2)).filter(
      ({ range }) => range.start.y <= y && y <= range.end.y,
    );
    if (!onRow.length) {
      callback(undefined);
      return;
    }
    const timer = window.setTimeout(() => {
      void this.existing(onRow).then((found) => {
        if (timer === this.timer) {
          callback(found.map((file) => this.toLink(file)));
        }
      });
    }, REST_MS);
    this.timer = timer;
  }

  /** Those in these rows, the last first, as the cause of an error mostly is. */
  async filesIn(top: number, end: number): Promise<IFilePlace[]> {
    const buffer = this.xterm.buffer.active;
    const last = Math.min(end, buffer.length) - 1;
    const rows = [...linesUpFrom(buffer, last)].filter(
      (row) => row >= top && row > last - MOST_ROWS,
    );
    const named = rows.flatMap((row) => this.candidates(row));
    return (await this.existing(distinct(named))).map(({ path, line, column }) => ({
      path,
      line,
      column,
    }));
  }

  private candidates(firstRow: number): ICandidate[] {
    const buffer = this.xterm.buffer.active;
    // A character may take two cells, and a cell hold several code units.
    const cells: IBufferCellPosition[] = [];
    let text = '';
    for (let row = firstRow; row < firstRow + MOST_ROWS; row += 1) {
      const line = buffer.getLine(row);
      if (!line || (row > firstRow && !line.isWrapped)) {
        break;
      }
      for (let column = 0; column < this.xterm.cols; column += 1) {
        const cell = line.getCell(column);
        text += cell?.getWidth() ? cell.getChars() || ' ' : '';
        while (cells.length < text.length) {
          cells.push({ x: column + 1, y: row + 1 });
        }
      }
    }
    return findMentions(text).flatMap(({ start: from, end: to, ...place }) => {
      const [start, end] = [cells[from], cells[to - 1]];
      return start && end ? [{ ...place, range: { start, end } }] : [];
    });
  }

  private async existing(candidates: ICandidate[]): Promise<ICandidate[]> {
    const { contents } = this.app.serviceManager;
    const looked = candidates.slice(0, MOST_PATHS).map(async (candidate) => {
      const folder = this.folderAt(candidate.range.start.y - 1);
      const path = await findFile(contents, candidate.path, folder);
      return path === null ? [] : [{ ...candidate, path }];
    });
    return (await Promise.all(looked)).flat();
  }

  /** A plain click is left to selecting, as a double click on a file's name does. */
  private toLink({ range, ...place }: ICandidate): ILink {
    const hint = `${IS_MAC ? 'Cmd' : 'Ctrl'}+click to open ${place.path}`;
    return {
      range,
      text: place.path,
      activate: ({ ctrlKey, metaKey }) => {
        if (ctrlKey || metaKey) {
          void this.app.commands.execute(CommandIDs.openFile, { ...place });
        }
      },
      hover: () => this.xterm.element?.setAttribute('title', hint),
      leave: () => this.xterm.element?.removeAttribute('title'),
    };
  }
}

/** A path that is named with a line is not listed without one as well. */
function distinct(all: ICandidate[]): ICandidate[] {
  return all.filter(
    (one, index) =>
      !all.some(
        ({ path, line }, other) =>
          path === one.path && (line === one.line ? other < index : one.line === null),
      ),
  );
}
