/** Shows all that an import could start, and accepts it if the person says so. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { ImportedProfile, Terminal } from '../api/generated';
import { element } from '../dom';

const KINDS = { terminal: 'Terminal', workspace: 'New workspace', checkpoint: 'Checkpoint' };
const INTRODUCTION =
  'Once it is accepted, restarting it or restoring one of its checkpoints uses what follows. ' +
  'A variable can run code too, so accept only what you trust.';

export async function review(model: IPtyModel, terminal: Terminal): Promise<boolean> {
  const { profiles, notice } = await model.call('review_import', { terminal: terminal.id });
  const list = element('div', 'jp-pty-review-list', ...profiles.flatMap(describe));
  list.tabIndex = 0;
  const node = element('div', 'jp-pty-review', element('p', '', INTRODUCTION), list);
  node.append(element('p', '', notice));
  const { button } = await showDialog({
    title: `Accept ${terminal.name}?`,
    body: new Widget({ node }),
    buttons: [Dialog.cancelButton(), Dialog.warnButton({ label: 'Accept' })],
    defaultButton: 0,
  });
  if (button.accept) {
    await model.call('accept_import', { terminal: terminal.id });
  }
  return button.accept;
}

function describe(profile: ImportedProfile): HTMLElement[] {
  const facts: [string, string | null][] = [
    ['Program', profile.program],
    ...profile.startup_commands.map((command): [string, string] => ['Runs', command]),
    ['Shell', profile.shell],
    ['Folder', profile.cwd],
    ...Object.entries(profile.env).map((pair): [string, string] => ['Sets', pair.join('=')]),
  ];
  const rows = facts.flatMap(([name, value]) =>
    value === null ? [] : [element('dt', '', name), element('dd', '', spelledOut(value))],
  );
  const heading = element('h3', '', `${KINDS[profile.kind]} ${spelledOut(profile.name)}`);
  return [heading, element('dl', '', ...rows)];
}

/** Neither a run of newlines nor a mark that reorders text can then hide a part of it. */
function spelledOut(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
