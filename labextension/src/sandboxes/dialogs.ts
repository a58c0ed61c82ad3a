/** Creating, editing, testing and removing a sandbox. */

import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { IPtyModel } from '../api/model';
import type { Sandbox, SandboxKind } from '../api/generated';
import { element } from '../dom';
import { confirm, fillIn } from '../manage/form';
import { sandboxFields, toArguments } from './fields';

/** Marks a choice that is a host. No kind has a colon. */
const HOST = 'host:';

const KINDS: Record<SandboxKind, string> = {
  bubblewrap: 'Isolated on this machine (bubblewrap)',
  ssh: 'Another machine (ssh)',
  command: 'A container, or any other prefix (command)',
  slurm: 'A job on a cluster (slurm)',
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
  return fillIn<string, Sandbox>({
    title: `New Sandbox: ${KINDS[kind]}`,
    accept: 'Create',
    fields: { name: { label: 'Name' }, ...sandboxFields(kind, hosts) },
    submit: ({ name = '', ...values }) =>
      model.call('create_sandbox', { name, kind, ...toArguments(values) }),
  });
}

export async function editSandbox(model: IPtyModel, sandbox: Sandbox): Promise<void> {
  const [{ name, kind }, { hosts }] = [sandbox, await model.call('list_ssh_hosts', {})];
  const names = hosts.map((host) => host.name);
  await fillIn({
    title: `Sandbox “${name}”: ${KINDS[kind]}`,
    accept: 'Save',
    fields: sandboxFields(kind, names, sandbox),
    submit: (values) => model.call('configure_sandbox', { name, ...toArguments(values) }),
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
