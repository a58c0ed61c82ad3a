/** Making a token, whose secret is shown once and kept nowhere, and revoking one. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { NewToken } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { copyable, mcpAddress } from '../manage/connect';
import { confirm, fillIn } from '../manage/form';

export async function createToken(model: IPtyModel, baseUrl: string): Promise<void> {
  const { sandboxes } = await model.call('list_sandboxes', {});
  const made = await fillIn({
    title: 'New Agent Token',
    accept: 'Create',
    fields: {
      name: { label: 'Name', placeholder: 'Shown beside the commands of its holder' },
      sandbox: {
        label: 'Confine its holder to a sandbox',
        choices: {
          '': 'None: it can run any command as you',
          ...Object.fromEntries(sandboxes.map(({ name }) => [name, name])),
        },
      },
    },
    submit: ({ name, sandbox }) => model.call('create_token', { name, sandbox: sandbox || null }),
  });
  if (made) {
    await showSecret(made, baseUrl);
  }
}

export async function revokeToken(model: IPtyModel, name: string): Promise<void> {
  const effect = 'Its holder is refused from its next call on. What it has started runs on.';
  if (await confirm(`Revoke ${name}?`, effect, 'Revoke')) {
    await model.call('revoke_token', { name });
  }
}

async function showSecret({ name, sandbox, token }: NewToken, baseUrl: string): Promise<void> {
  const reach =
    sandbox === null
      ? 'Whoever has it can run any command as you.'
      : `Whoever has it can use the terminals of the sandbox ${sandbox}, and no others.`;
  const node = element(
    'div',
    'jp-pty-connect',
    element('h3', '', 'Copy it now: it is not shown again'),
    element('p', '', reach),
    copyable(token, 'the token'),
    element('h3', '', 'Where it works'),
    element('p', '', 'Give your MCP client this address, with the token as a bearer token.'),
    copyable(mcpAddress(baseUrl), 'the address'),
  );
  await showDialog({
    title: `Agent Token ${name}`,
    body: new Widget({ node }),
    // A stray click beside the dialog must not lose the secret.
    hasClose: false,
    buttons: [Dialog.okButton({ label: 'Done' })],
  });
}
