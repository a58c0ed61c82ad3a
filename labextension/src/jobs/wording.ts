/** A job's figures in a few characters each. */

import type { IProgress } from '../stream/protocol';

const TIME_UNITS = { d: 86400, h: 3600, min: 60 };
const SIZE_UNITS = { GiB: 2 ** 30, MiB: 2 ** 20 };

export function span(seconds: number): string {
  const [unit, length] = Object.entries(TIME_UNITS).find(([, n]) => seconds >= 2 * n) ?? ['s', 1];
  return `${Math.round(seconds / length)} ${unit}`;
}

export function size(bytes: number): string {
  const [unit, length] = Object.entries(SIZE_UNITS).find(([, n]) => bytes >= n) ?? ['KiB', 1024];
  return `${(bytes / length).toFixed(unit === 'GiB' ? 1 : 0)} ${unit}`;
}

/** Rounded down, so that 100% means done. */
export function percent(fraction: number): string {
  return `${Math.floor(100 * fraction + 1e-9)}%`;
}

export function describeProgress({ progress, eta }: IProgress): string {
  return progress === null ? '' : percent(progress) + (eta ? `, ${span(eta)} left` : '');
}
