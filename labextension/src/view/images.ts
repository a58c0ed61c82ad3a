/** Inline images, each on the rows that the host's screen has given it. */

import { ImageAddon } from '@xterm/addon-image';
import type { Terminal } from '@xterm/xterm';

import type { ICellSize } from './preferences';

/** What the host tells programs, whatever the font: see jupyter_pty/term/images.py. */
const HOSTS_CELL: ICellSize = { width: 8, height: 16 };
/** What the addon reckons with until the terminal has been drawn. */
const UNMEASURED_CELL: ICellSize = { width: 7, height: 14 };
const STORED_MEGABYTES = 64;

/** The addon has no public way to scale a sixel image. */
interface IInternals {
  _renderer: { cellSize: ICellSize };
  _storage: { addImage(image: HTMLCanvasElement | ImageBitmap): void };
}

export function showImages(xterm: Terminal): void {
  const addon = new ImageAddon({ enableSizeReports: false, storageLimit: STORED_MEGABYTES });
  xterm.loadAddon(addon);
  const { _renderer: renderer, _storage: storage } = addon as unknown as IInternals;
  const addImage = storage.addImage.bind(storage);
  storage.addImage = (image) => {
    const cell = renderer.cellSize.height > 0 ? renderer.cellSize : UNMEASURED_CELL;
    addImage(onCells(image, cell));
  };
}

/** A canvas is a sixel image. A bitmap is iTerm2's, whose height the host has put in rows. */
function onCells(image: HTMLCanvasElement | ImageBitmap, cell: ICellSize): HTMLCanvasElement {
  const unit = image instanceof HTMLCanvasElement ? HOSTS_CELL : cell;
  const [columns, rows] = [image.width / unit.width, image.height / unit.height];
  const canvas = document.createElement('canvas');
  // It ends in mid-cell: a resize changes cells by a fraction, and another count of columns shears it.
  canvas.width = (Math.round(columns) + 0.5) * cell.width;
  // Rounding must not cost it its last row.
  canvas.height = Math.max(rows * cell.height, (Math.ceil(rows) - 1) * cell.height + 1);
  const context = canvas.getContext('2d');
  if (context) {
    context.imageSmoothingQuality = 'high';
    context.drawImage(image, 0, 0, columns * cell.width, canvas.height);
  }
  return canvas;
}
