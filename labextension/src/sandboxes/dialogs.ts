/** Creating and removing a sandbox. */

import type { IPtyModel } from '../api/model';
import type { Sandbox, SandboxKind } from '../api/generated';
import { confirm, fillIn } from '../manage/form';
import type { IField } from '../manage/form';
import { linesOf } from '../manage/profile';

const KINDS: Record<SandboxKind, string> = {
  bubblewrap: 'Isolated on this machine (bubblewrap)',
  ssh: 'Another machine (ssh)',
  command: 'A container, or any other prefix (command)',
};

const list = (label: string, placeholder: string): IField => ({
  label: `${label}, one to a line`,
  placeholder,
  isMultiline: true,
});

const FIELDS: Record<SandboxKind, Record<string, IField>> = {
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
    submit: (values) => Promise.resolve(values.kind as SandboxKind),
  });
  if (!kind) {
    return;
  }
  const fields: Record<string, IField> = { name: { label: 'Name' }, ...FIELDS[kind] };
  await fillIn({
    title: `New Sandbox: ${KINDS[kind]}`,
    accept: 'Create',
    fields,
    submit({ name = '', host, network, ...lists }) {
      const entries = Object.entries(lists).map(([key, text]) => [key, linesOf(text)] as const);
      const place = { host, network: network === 'true', ...Object.fromEntries(entries) };
      return model.call('create_sandbox', { name, kind, ...place });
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
    await model.call('remove_sandbox', { name });
  }
}
