/** Small pieces of text that the lists share. */

import { element } from '../dom';

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

/** A time of day, which unlike "a minute ago" stays true without being redrawn. */
export function clock(unixTime: number): HTMLElement {
  const date = new Date(unixTime * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const text = date.toLocaleString(
    undefined,
    today ? { timeStyle: 'medium' } : { dateStyle: 'short', timeStyle: 'short' },
  );
  const node = element('time', '', text);
  node.dateTime = date.toISOString();
  node.title = date.toLocaleString();
  return node;
}

/** How a command ended. One that is over with no exit code was cut off unseen. */
export function outcome(exitCode: number | null, running: boolean): HTMLElement {
  const ended = exitCode === null ? 'lost' : `exit ${exitCode}`;
  const node = element('span', 'jp-pty-outcome', running ? 'running' : ended);
  node.dataset.outcome = running ? 'running' : exitCode === 0 ? 'success' : 'failure';
  return node;
}

/** Facts on one line, with those that are absent left out. */
export function details(...facts: (Node | string | null)[]): HTMLElement {
  const present = facts.flatMap((fact) => (fact ? [element('span', '', fact)] : []));
  return element('span', 'jp-pty-entry-details', ...present);
}
