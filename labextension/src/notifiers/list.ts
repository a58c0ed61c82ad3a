/** The notifiers, without their addresses, which the host gives to no one. */

import { Time } from '@jupyterlab/coreutils';
import { deleteIcon, runIcon } from '@jupyterlab/ui-components';

import type { Notifier } from '../api/generated';
import type { IPtyModel } from '../api/model';
import type { Row } from '../lists/rows';
import { confirm } from '../manage/form';
import { item, Section } from '../panel/section';

const NO_NOTIFIER =
  'No notifiers yet. One tells you by Slack, ntfy, Telegram or mail when a job ends or needs ' +
  'you, even with the browser closed.';

export class NotifierList extends Section {
  constructor(model: IPtyModel) {
    super(model, 'notifiers', 'jp-pty-notifier-list');
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { notifiers } = await this.model.call('list_notifiers', {}, signal);
    const rows = notifiers.map((notifier) => this.row(notifier));
    this.present(rows, rows.length ? '' : NO_NOTIFIER);
  }

  private row({ name, service, on, last_sent, problem }: Notifier): Row {
    const sent = last_sent ? `Sent ${Time.format(new Date(last_sent * 1000))}` : null;
    return item(name, {
      name,
      note: service,
      place: [problem ?? sent ?? on.join(', ')],
      tooltip: [name, `On: ${on.join(', ')}`, sent, problem].filter(Boolean).join('\n'),
      actions: [
        [`Test ${name}`, runIcon, () => this.model.call('test_notifier', { name })],
        [`Remove ${name}`, deleteIcon, () => this.remove(name)],
      ],
    });
  }

  private async remove(name: string): Promise<void> {
    const effect = 'Its address is forgotten, with the messages that it has not sent.';
    if (await confirm(`Remove ${name}?`, effect, 'Remove')) {
      await this.model.call('remove_notifier', { name });
    }
  }
}
