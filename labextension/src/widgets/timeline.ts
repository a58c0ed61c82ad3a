/** A checkpoint as a row of the widget's timeline. */

import type { Checkpoint } from '../api/generated';
import { element } from '../dom';
import type { Row } from '../lists/rows';

export type ICheckpoint = Pick<Checkpoint, 'id' | 'label' | 'note' | 'created' | 'line'>;

export function moment({ id, label, note, created, line }: ICheckpoint): Row {
  const render = () => {
    const node = element(
      'div',
      'jp-pty-moment',
      element('div', 'jp-pty-moment-label', label),
      element('div', 'jp-pty-moment-time', `${formatTime(created)} · line ${line}`),
    );
    node.title = note;
    return node;
  };
  return { key: id, render };
}

function formatTime(seconds: number): string {
  const date = new Date(1000 * seconds);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' });
}
