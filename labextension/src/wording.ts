/** Phrases that the panel, the marks and the notifications share. */

import type { Command, Source, Terminal } from './api/generated';

const SENDERS: Record<Source, string> = {
  person: 'You',
  agent: 'Agent',
  notebook: 'Notebook',
  script: 'Script',
};

export function describeSender({ source, client }: Pick<Command, 'source' | 'client'>): string {
  return source !== 'person' && client ? client : SENDERS[source];
}

export function describeEnd({ exit_code, duration }: Pick<Command, 'exit_code' | 'duration'>) {
  const end = exit_code === null ? 'Ended' : `Exit code ${exit_code}`;
  return duration === null ? end : `${end} after ${describeDuration(duration)}`;
}

/** What keeps keys from a terminal that runs, if anything does. */
export function describeReach(
  terminal: Pick<Terminal, 'disconnected_since' | 'queued'>,
): string | null {
  const { disconnected_since, queued } = terminal;
  if (disconnected_since) {
    const since = new Date(1000 * disconnected_since);
    const isToday = since.toDateString() === new Date().toDateString();
    const dateStyle = isToday ? undefined : 'short';
    return `Cut off since ${since.toLocaleString(undefined, { dateStyle, timeStyle: 'short' })}`;
  }
  return queued ? `Pending: ${queued}` : null;
}

export function describeDuration(seconds: number): string {
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes >= 60) {
    return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  }
  return minutes ? `${minutes} min ${whole % 60} s` : `${seconds.toFixed(whole < 10 ? 1 : 0)} s`;
}

/** On one line, and short enough for a sentence. */
export function shorten(text: string, length: number): string {
  const characters = Array.from(text.trim().replace(/\s+/g, ' '));
  return characters.slice(0, length).join('') + (characters.length > length ? '…' : '');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
