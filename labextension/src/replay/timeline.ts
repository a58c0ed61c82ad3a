/** A recording's frames and checkpoints, placed on the time that it takes to play them. */

import type { Frame, Marker } from '../api/generated';

export class Timeline {
  readonly duration: number;
  readonly markers: { label: string; position: number }[] = [];
  /** Of each frame. */
  private readonly positions: number[] = [];
  /** Of each frame and marker. */
  private readonly moments: number[] = [];

  /** No pause lasts longer than `longestPause` seconds. */
  constructor(frames: Frame[], markers: Marker[], longestPause: number) {
    let position = 0;
    let last: number | undefined;
    const place = (time: number) => {
      // The clock may have been set back while it was recorded.
      position += Math.min(Math.max(time - (last ?? time), 0), longestPause);
      last = time;
      this.moments.push(position);
      return position;
    };
    const due = [...markers].sort((a, b) => b.time - a.time);
    const placeMarkers = (before: number) => {
      for (let next = due.at(-1); next && next.time < before; next = due.at(-1)) {
        this.markers.push({ label: next.label, position: place(next.time) });
        due.pop();
      }
    };
    for (const { time } of frames) {
      placeMarkers(time);
      this.positions.push(place(time));
    }
    placeMarkers(Infinity);
    this.duration = position;
  }

  /** How many frames have been shown by then. */
  framesAt(position: number): number {
    return countUpTo(this.positions, position);
  }

  /** The same moment on a timeline of the same recording that treats pauses otherwise. */
  carryOver(position: number, other: Timeline): number {
    return other.moments[countUpTo(this.moments, position) - 1] ?? 0;
  }
}

function countUpTo(sorted: number[], most: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = (sorted[middle] ?? 0) <= most ? [middle + 1, high] : [low, middle];
  }
  return low;
}
