/** Runs one command in all of a workspace, and shows what each terminal made of it. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { BroadcastResult } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { fillIn } from '../manage/form';

/** Seconds after which the results are shown, with the slower commands still running. */
const PATIENCE = 10;

export async function broadcast(model: IPtyModel, workspace: string): Promise<void> {
  const reply = await fillIn({
    title: `Run in All of “${workspace}”`,
    accept: 'Run',
    fields: { command: { label: 'Command' } },
    submit: ({ command }) => model.call('broadcast', { command, workspace, timeout: PATIENCE }),
  });
  if (reply) {
    const parts = reply.results.length ? reply.results.map(show) : ['It has no terminals.'];
    await showDialog({
      title: `Results in “${workspace}”`,
      body: new Widget({ node: element('div', 'jp-pty-results', ...parts) }),
      buttons: [Dialog.okButton({ label: 'Close' })],
    });
  }
}

function show({ terminal, outcome, error }: BroadcastResult): HTMLElement {
  const code = outcome?.exit_code ?? null;
  const state = code === null ? (outcome?.state.replace('_', ' ') ?? 'refused') : `exit ${code}`;
  const badge = element('span', error || code ? 'jp-pty-failed' : '', state);
  const text = error?.message ?? outcome?.output ?? '';
  return element('section', '', element('h3', '', terminal, badge), element('pre', '', text));
}
