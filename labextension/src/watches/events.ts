/** The events of watches. */

import type { IPtyModel } from '../api/model';
import type { Event, Route } from '../api/generated';
import type { Arguments } from '../api/rest';

/** The feed leaves out its `capture`. */
export interface WatchEvent extends Event {
  action: 'matched' | 'captured' | 'dropped';
  terminal: string;
  line: number;
  watch: string;
  label: string;
  route: Route;
}

export const WatchCommandIDs = {
  /** `{watch?}` */
  matches: 'pty:matches',
  /** `{event, activate?}`: a capture, or a match's line, in the code viewer, which it gives. */
  viewCapture: 'pty:view-capture',
} as const;

export function isWatchEvent(event: Event): event is WatchEvent {
  return event.kind === 'watch' && event.terminal !== null;
}

/** Oldest first. */
export async function listWatchEvents(
  model: IPtyModel,
  filters: Arguments<'list_events'>,
  signal?: AbortSignal,
): Promise<WatchEvent[]> {
  const { events } = await model.call('list_events', { ...filters, kind: 'watch' }, signal);
  return events.filter(isWatchEvent);
}

/** Read afresh, so that what has been redacted or deleted since does not come back. */
export async function readMatch(model: IPtyModel, id: number): Promise<WatchEvent> {
  const [event] = await listWatchEvents(model, { after_id: id - 1, limit: 1 });
  if (event?.id !== id) {
    throw new Error('That match is no longer in the history.');
  }
  return event;
}

export function describePlace({ terminal, line }: WatchEvent): string {
  return `${terminal}, line ${line.toLocaleString('en')}`;
}
