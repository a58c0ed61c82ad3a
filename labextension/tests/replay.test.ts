import { expect, it } from 'vitest';

import type { Recording } from '../src/api/generated';
import { fetchPart } from '../src/replay/parts';
import { Timeline } from '../src/replay/timeline';

const MIB = 2 ** 20;
const frames = (...times: number[]) => times.map((time) => ({ time, text: 'x', size: null }));

it('shortens long pauses, and gives no time to a clock that was set back', () => {
  const timeline = new Timeline(frames(100, 101, 500, 400, 401), [], 2);
  expect(timeline.duration).toBe(4);
  expect([0, 0.9, 1, 3, 4].map((position) => timeline.framesAt(position))).toEqual([1, 1, 2, 4, 5]);
});

it('places checkpoints in order, also one after the last output', () => {
  const markers = [
    { time: 20, label: 'after' },
    { time: 11, label: 'between' },
  ];
  expect(new Timeline(frames(10, 12), markers, Infinity).markers).toEqual([
    { label: 'between', position: 1 },
    { label: 'after', position: 10 },
  ]);
});

it('stays at the same frame when pauses are no longer skipped', () => {
  const recorded = frames(0, 60, 120);
  const [short, whole] = [new Timeline(recorded, [], 1), new Timeline(recorded, [], Infinity)];
  expect(short.carryOver(1.5, whole)).toBe(60);
});

it('gives each frame and checkpoint of a long recording to one part', async () => {
  const [start, end] = [3 * MIB, 23 * MIB];
  const markers = [0, 12, 99].map((time) => ({ time, label: String(time) }));
  const source = (offset: number, most: number) => {
    const next_offset = offset + most < end ? offset + most : null;
    const page = { start, end, markers, next_offset, frames: frames(offset / MIB) };
    return Promise.resolve(page as Recording);
  };
  const { signal } = new AbortController();
  const parts = await Promise.all([0, 1, 2].map((index) => fetchPart(source, index, signal)));
  expect(parts.map(({ count }) => count)).toEqual([3, 3, 3]);
  expect(parts.flatMap((part) => part.frames.map(({ time }) => time))).toEqual(
    Array.from({ length: 20 }, (_, index) => 3 + index),
  );
  expect(parts.map((part) => part.markers.map(({ time }) => time))).toEqual([[0], [12], [99]]);
});
