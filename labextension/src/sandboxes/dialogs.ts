/** Creating, testing and removing a sandbox. */

import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { Sandbox, SandboxKind } from '../api/generated';
import { element } from '../dom';
import { confirm, fillIn } from '../manage/form';
import type { IField } from '../manage/form';
import { linesOf } from '../manage/profile';

/** Marks a choice that is a host. No kind has a colon. */
const HOST = 'host:';

const KINDS: Record<SandboxKind, string> = {
  bubblewrap: 'Isolated on this machine (bubblewrap)',
  ssh: 'Another machine (ssh)',
  command: 'A container, or any other prefix (command)',
  slurm: 'A job on a cluster (slurm)',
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
    gpus: { label: 'GPUs', choices: { false: 'None', true: "This machine's" } },
  },
  ssh: {
    host: { label: 'Host', placeholder: 'me@gpu1, or a name from ~/.ssh/config' },
    options: list("ssh's arguments", '-p\n2222'),
  },
  command: { argv: list('The words before the shell', 'docker\nexec\n-it\nbox') },
  slurm: {
    host: { label: 'Login node', placeholder: 'As ssh takes it. Empty: this machine' },
    options: list("sbatch's arguments", '--partition=gpu\n--time=4:00:00'),
    ssh_options: list("ssh's arguments", '-p\n2222'),
    idle_minutes: { label: 'Minutes after which an idle shell ends its job', placeholder: '15' },
  },
};

export async function createSandbox(model: IPtyModel): Promise<void> {
  const { hosts } = await model.call('list_ssh_hosts', {});
  const unused = hosts.filter(({ sandbox }) => !sandbox);
  const ready = unused.map(({ name }) => [HOST + name, `${name}, from ~/.ssh/config`] as const);
  const choice = await fillIn<'kind', Sandbox | SandboxKind>({
    title: 'New Sandbox',
    accept: 'Next',
    fields: { kind: { label: 'Where', choices: { ...KINDS, ...Object.fromEntries(ready) } } },
    submit: ({ kind }) =>
      kind.startsWith(HOST)
        ? model.call('create_sandbox', { name: kind.slice(HOST.length) })
        : Promise.resolve(kind as SandboxKind),
  });
  const names = hosts.map(({ name }) => name);
  const made = typeof choice === 'string' ? await askDetails(model, choice, names) : choice;
  if (made?.kind === 'ssh') {
    await testSandbox(model, made);
  }
}

function askDetails(model: IPtyModel, kind: SandboxKind, hosts: string[]): Promise<Sandbox | null> {
  const fields: Record<string, IField> = { name: { label: 'Name' }, ...FIELDS[kind] };
  if (fields.host) {
    fields.host = { ...fields.host, suggestions: hosts };
  }
  return fillIn({
    title: `New Sandbox: ${KINDS[kind]}`,
    accept: 'Create',
    fields,
    submit({ name = '', host, network, gpus, idle_minutes, ...lists }) {
      const minutes = idle_minutes ? Number(idle_minutes) : undefined;
      if (minutes !== undefined && !Number.isFinite(minutes)) {
        throw new Error(`“${idle_minutes}” is not a number of minutes.`);
      }
      const entries = Object.entries(lists).map(([key, text]) => [key, linesOf(text)] as const);
      const switches = { network: network === 'true', gpus: gpus === 'true' };
      const login = kind === 'slurm' && !host ? undefined : host;
      const place = {
        host: login,
        idle_minutes: minutes,
        ...switches,
        ...Object.fromEntries(entries),
      };
      return model.call('create_sandbox', { name, kind, ...place });
    },
  });
}

export async function testSandbox(model: IPtyModel, { name }: Sandbox): Promise<void> {
  const waiting = Notification.emit(`Testing “${name}”…`, 'in-progress', { autoClose: false });
  const trial = await model
    .call('test_sandbox', { name })
    .finally(() => Notification.dismiss(waiting));
  const facts = [
    `Machine: ${trial.machine} (${trial.system})`,
    `User: ${trial.user}`,
    `Shell: ${trial.shell}`,
    trial.durable ? 'Durable: yes' : 'Durable: no. Its jobs end if the connection does.',
  ];
  const lines = (trial.problem ? [trial.problem] : facts).map((text) => element('p', '', text));
  await showDialog({
    title: trial.problem ? `The test of “${name}” failed` : `“${name}” works`,
    body: new Widget({ node: element('div', 'jp-pty-trial', ...lines) }),
    buttons: [Dialog.okButton()],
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
