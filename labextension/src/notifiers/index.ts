/** The plugin of the notifiers, which reach a person with no browser open. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';

import { PALETTE_CATEGORY } from '../api/commands';
import type { Notifier } from '../api/generated';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { notifierIcon } from '../icons';
import { fillIn } from '../manage/form';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { NotifierList } from './list';

const ADD = 'pty:add-notifier';
const KINDS = {
  '': 'A job ends or needs me',
  'failed waiting stalled watch disconnected': 'A job fails or needs me',
  'failed finished': 'A job ends',
  failed: 'A job fails',
};

async function addNotifier(model: IPtyModel): Promise<void> {
  await fillIn({
    title: 'New Notifier',
    accept: 'Add',
    fields: {
      url: {
        label: 'Address, which is not shown again',
        placeholder: 'A webhook’s https://…, or ntfys://HOST/TOPIC',
        isSecret: true,
      },
      on: { label: 'Tell me when', choices: KINDS },
      seconds: { label: 'Seconds that a job must run for its end to count', value: '60' },
      name: { label: 'Name', placeholder: 'That of the service' },
    },
    submit: ({ url, on, seconds, name }) => {
      if (!seconds || !(Number(seconds) >= 0)) {
        throw new Error('The seconds must be a number, 0 or more.');
      }
      const kinds = on ? (on.split(' ') as Notifier['on']) : null;
      const options = { on: kinds, min_duration: Number(seconds), name: name || null };
      return model.call('add_notifier', { url, ...options });
    },
  });
}

const notifiers: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:notifiers',
  description: 'Adds, tests and removes the notifiers that tell a phone, a chat or a mailbox.',
  autoStart: true,
  requires: [IPtyModel, ITerminalPanel],
  optional: [ICommandPalette],
  activate(app, model: IPtyModel, panel: TerminalPanel | null, palette: ICommandPalette | null) {
    if (!panel) {
      return;
    }
    const add = () => addNotifier(model).catch(reportFailure);
    app.commands.addCommand(ADD, { label: 'New Notifier…', execute: () => void add() });
    palette?.addItem({ command: ADD, category: PALETTE_CATEGORY });
    panel.addPage({
      name: 'notifiers',
      label: 'Notifiers',
      icon: notifierIcon,
      list: new NotifierList(model),
      action: ['New Notifier…', add],
    });
  },
};

export default [notifiers];
