/** A past command as a cell that runs it again, where it ran. */

import type { Command, Terminal } from '../api/generated';

export function asCell({ command, cwd, login }: Command, { name, sandbox }: Terminal): string {
  const options = [
    // The notebook's own terminal has no such folder.
    ...(sandbox || login ? ['-t', quoted(name)] : []),
    ...(sandbox ? ['--sandbox', quoted(sandbox)] : []),
    `--cwd ${quoted(cwd)}`,
  ].join(' ');
  // A line magic ends at its line, takes a last backslash for itself, and reads options first.
  if (/\n|\\$/.test(command)) {
    return `%%pty ${options}\n${command}`;
  }
  return `%pty run ${options} ${/^\s*-/.test(command) ? '-- ' : ''}${command}`;
}

function quoted(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
