/** Fetches a recording in parts, each small enough to hold and to draw again from its start. */

import type { Frame, Marker, Recording } from '../api/generated';
import type { ISize } from '../stream/protocol';

export type RecordingSource = (offset: number, maxBytes: number) => Promise<Recording>;

export interface IPart extends ISize {
  index: number;
  count: number;
  frames: Frame[];
  markers: Marker[];
}

const PART_BYTES = 8 * 2 ** 20;
const PAGE_BYTES = 2 ** 20;

export async function fetchPart(
  source: RecordingSource,
  index: number,
  signal: AbortSignal,
): Promise<IPart> {
  const { start, end, cols, rows, markers } = await source(0, 1);
  const count = Math.max(1, Math.ceil((end - start) / PART_BYTES));
  const stop = Math.min(end, start + (index + 1) * PART_BYTES);
  const pages: Frame[][] = [];
  for (let offset = start + index * PART_BYTES; offset < stop;) {
    signal.throwIfAborted();
    const page = await source(offset, Math.min(PAGE_BYTES, stop - offset));
    pages.push(page.frames);
    offset = page.next_offset ?? stop;
  }
  signal.throwIfAborted();
  const frames = pages.flat();
  const since = index === 0 ? -Infinity : (frames[0]?.time ?? Infinity);
  const until = index === count - 1 ? Infinity : (frames.at(-1)?.time ?? -Infinity);
  const inside = markers.filter(({ time }) => since <= time && time <= until);
  return { index, count, cols, rows, frames, markers: inside };
}
