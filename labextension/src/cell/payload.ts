/** What the kernel puts in an output to have a terminal, or one command of it, shown live. */

export const MIME_TYPE = 'application/vnd.jupyter-pty+json';

export interface IPayload {
  terminal: string;
  name: string;
  commandId: number | null;
  /** The one to which the kernel has connected, which may not be this page's. */
  server: string | null;
}

/** Null for a version that this page does not know, or for a payload that was damaged. */
export function readPayload(data: unknown): IPayload | null {
  const { version, terminal, name, command_id, server } = (data ?? {}) as Record<string, unknown>;
  if (version !== 1 || typeof terminal !== 'string') {
    return null;
  }
  if (command_id !== null && typeof command_id !== 'number') {
    return null;
  }
  return {
    terminal,
    name: typeof name === 'string' ? name : terminal,
    commandId: command_id,
    server: typeof server === 'string' ? server : null,
  };
}
