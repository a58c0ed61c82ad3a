/** Creating and removing a sandbox. */

import type { IPtyModel } from '../api/model';
import type { Sandbox } from '../api/types';
import { confirm, fillIn } from '../manage/form';
import type { IField } from '../manage/form';
import { linesOf } from '../manage/profile';

type Kind = Sandbox['kind'];

const KINDS: Record<Kind, string> = {
  bubblewrap: 'Isolated on this machine (bubblewrap)',
  ssh: 'Another machine (ssh)',
  command: 'A container, or any other prefix (command)',
};

const list = (label: string, placeholder: string): IField => ({
  label: `${label}, one to a line`,
  placeholder,
  isMultiline: true,
});

const FIELDS: Record<Kind, Record<string, IField>> = {
  bubblewrap: {
    writable: list('Writable folders', "Absolute, or from the server's root"),
    readable: list('Read-only paths', "Besides the system's, such as ~/miniconda3"),
    network: { label: 'Network', choices: { false: 'Off', true: "This machine's" } },
  },
  ssh: {
    host: { label: 'Host', placeholder: 'me@gpu1, or a name from ~/.ssh/config' },
    options: list("ssh's arguments", '-p\n2222'),
  },
  command: { argv: list('The words before the shell', 'docker\nexec\n-it\nbox') },
};

export async function createSandbox(model: IPtyModel): Promise<void> {
  const kind = await fillIn({
    title: 'New Sandbox',
    accept: 'Next',
    fields: { kind: { label: 'Kind', choices: KINDS } },
    submit: (values) => Promise.resolve(values.kind as Kind),
  });
  if (!kind) {
    return;
  }
  const fields: Record<string, IField> = { name: { label: 'Name' }, ...FIELDS[kind] };
  await fillIn({
    title: `New Sandbox: ${KINDS[kind]}`,
    accept: 'Create',
    fields,
    submit(texts) {
      const values = Object.entries(texts).map(([name, text]): [string, unknown] => [
        name,
        fields[name]?.isMultiline ? linesOf(text) : text,
      ]);
      return model.request('POST', '/sandboxes', { kind, ...Object.fromEntries(values) });
    },
  });
}

export async function removeSandbox(model: IPtyModel, { name, kind }: Sandbox): Promise<void> {
  const loss =
    kind === 'bubblewrap'
      ? 'Its own home folder and /tmp will be deleted. Its writable folders stay.'
      : 'Nothing changes on the far side.';
  const body = `${loss} Tokens that are confined to it will be revoked.`;
  if (await confirm(`Remove the sandbox “${name}”?`, body, 'Remove')) {
    await model.request('DELETE', `/sandboxes/${encodeURIComponent(name)}`);
  }
}
