/** A past command as text that runs it again, where it ran. */

import type { Command, Terminal } from '../api/generated';

/** In a way that sh, bash, zsh and fish all read alike. */
function quoted(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

export function changeFolder({ cwd }: Command): string {
  return `cd ${quoted(cwd)}`;
}

/**
 * The folder is entered by a command of its own, whose failure stops the cell. What ran on another
 * machine or in a sandbox goes back to its terminal, since the notebook's has no such folder.
 */
export function asCells(command: Command, { name, sandbox }: Terminal): string[] {
  const options = [
    ...(sandbox || command.login ? ['-t', quoted(name)] : []),
    ...(sandbox ? ['--sandbox', quoted(sandbox)] : []),
  ];
  const magics = [changeFolder(command), command.command].map((text) => asMagic(text, options));
  return magics.some((magic) => magic.startsWith('%%')) ? magics : [magics.join('\n')];
}

/** A line magic ends at its line, takes a last backslash for itself, and reads options first. */
function asMagic(command: string, options: string[]): string {
  if (/\n|\\$/.test(command)) {
    return `${['%%pty', ...options].join(' ')}\n${command}`;
  }
  return ['%pty run', ...options, ...(/^\s*-/.test(command) ? ['--'] : []), command].join(' ');
}
