/** Watches and their events, as docs/operations.md gives them. */

import type { IPtyModel } from '../api/model';
import type { Event, Route } from '../api/types';

export interface Watch {
  id: string;
  label: string;
  pattern: string;
  regex: boolean;
  ignore_case: boolean;
  terminal: string | null;
  workspace: string | null;
  capture: string | number;
  route: Route;
  enabled: boolean;
  matches: number;
  dropped: number;
  estimated: boolean;
  last_match: number | null;
}

export interface WatchEvent extends Event {
  action: 'matched' | 'captured' | 'dropped';
  terminal: string;
  line: number;
  watch: string;
  label: string;
  route: Route;
  dropped: number;
  last_line: number | null;
  /** The feed leaves it out. */
  capture: string | null;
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
  filters: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<WatchEvent[]> {
  const query = { ...filters, kind: 'watch' };
  return (await model.request<{ events: WatchEvent[] }>('GET', '/events', query, signal)).events;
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
