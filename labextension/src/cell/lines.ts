/** Reads an emulator's lines out as plain text and as HTML with inline styles. */

import type { IBuffer, IBufferCell, IBufferLine } from '@xterm/xterm';

import { PALETTE } from '../view/theme';

export interface ILine {
  text: string;
  html: string;
}

interface IRun {
  css: string;
  text: string;
}

const BASIC_COLOURS = Object.values(PALETTE);
/** With no background of their own, black and white would vanish on one theme or the other. */
const GREYS_ON_PAGE: Partial<Record<number, string>> = {
  0: '#6e6e6e',
  7: '#8c8c8c',
  15: '#949494',
};
const PAGE_TEXT = 'var(--jp-content-font-color1,CanvasText)';
const PAGE_BACKGROUND = 'var(--jp-layout-color0,Canvas)';

/** Its lines, last first, with wrapped rows joined and without the empty ones at the end. */
export function* linesFromEnd(buffer: IBuffer): Generator<ILine> {
  let runs: IRun[] = [];
  let hasBegun = false;
  for (let index = buffer.length - 1; index >= 0; index -= 1) {
    const row = buffer.getLine(index);
    runs = row ? [...runsOf(row), ...runs] : runs;
    if (!row?.isWrapped || index === 0) {
      const text = runs.map((run) => run.text).join('');
      hasBegun ||= text.trim() !== '';
      if (hasBegun) {
        yield { text, html: runs.map(toHtml).join('') };
      }
      runs = [];
    }
  }
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function toHtml({ css, text }: IRun): string {
  return css ? `<span style="${css}">${escapeHtml(text)}</span>` : escapeHtml(text);
}

function runsOf(row: IBufferLine): IRun[] {
  const cells = Array.from({ length: row.length }, (_, col) => row.getCell(col) ?? []).flat();
  const runs: IRun[] = [];
  for (const cell of cells.slice(0, cells.findLastIndex((cell) => cell.getChars()) + 1)) {
    // The second half of a wide character has no width and no text.
    if (cell.getWidth() > 0) {
      const [css, text, last] = [cssOf(cell), cell.getChars() || ' ', runs.at(-1)];
      if (last?.css === css) {
        last.text += text;
      } else {
        runs.push({ css, text });
      }
    }
  }
  return runs;
}

function cssOf(cell: IBufferCell): string {
  let text = cell.isFgDefault() ? '' : colour(cell.getFgColor(), cell.isFgRGB());
  let fill = cell.isBgDefault() ? '' : colour(cell.getBgColor(), cell.isBgRGB());
  if (cell.isInverse()) {
    [text, fill] = [fill || PAGE_BACKGROUND, text || PAGE_TEXT];
  } else if (!fill && cell.isFgPalette()) {
    text = GREYS_ON_PAGE[cell.getFgColor()] ?? text;
  }
  const lines = [cell.isUnderline() && 'underline', cell.isStrikethrough() && 'line-through'];
  return Object.entries({
    color: cell.isInvisible() ? 'transparent' : text,
    'background-color': fill,
    'font-weight': cell.isBold() && 'bold',
    'font-style': cell.isItalic() && 'italic',
    opacity: cell.isDim() && '0.7',
    'text-decoration': lines.filter(Boolean).join(' '),
  })
    .flatMap(([name, value]) => (value ? `${name}:${value}` : []))
    .join(';');
}

/** A true colour, or one of xterm's palette: 16 basic ones, a cube of 216, and 24 greys. */
function colour(value: number, isTrueColour: boolean): string {
  const hex = (rgb: number) => `#${rgb.toString(16).padStart(6, '0')}`;
  if (isTrueColour) {
    return hex(value);
  }
  if (value >= 232) {
    return hex((8 + 10 * (value - 232)) * 0x010101);
  }
  const level = (size: number) => {
    const step = Math.floor((value - 16) / size) % 6;
    return step && 55 + 40 * step;
  };
  return BASIC_COLOURS[value] ?? hex((level(36) << 16) | (level(6) << 8) | level(1));
}
