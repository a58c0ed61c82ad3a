/** Agents' tokens, without their secrets, which the host does not have either. */

import { Time } from '@jupyterlab/coreutils';
import { deleteIcon } from '@jupyterlab/ui-components';

import type { AgentToken } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { reportFailure } from '../failures';
import { actionButton, emptyState } from '../panel/parts';
import { Section } from '../panel/section';
import { revokeToken } from './dialogs';

const NO_TOKEN =
  'No tokens. Add one with + to let an agent use terminals without giving it your Jupyter token.';

export class TokenList extends Section {
  constructor(model: IPtyModel) {
    super(model, 'tokens');
    this.addClass('jp-pty-token-list');
  }

  protected async rows(signal: AbortSignal): Promise<HTMLElement[]> {
    const { tokens } = await this.model.call('list_tokens', {}, signal);
    return tokens.length ? tokens.map((token) => this.row(token)) : [emptyState(NO_TOKEN)];
  }

  private row({ name, sandbox, created, last_used }: AgentToken): HTMLElement {
    const use = last_used === null ? 'Never used' : `Used ${dated(last_used)}`;
    const text = element(
      'div',
      'jp-pty-item-text',
      element('span', 'jp-pty-item-name', name),
      element('span', 'jp-pty-item-user', sandbox === null ? 'unconfined' : `in ${sandbox}`),
      element('span', 'jp-pty-item-place', use),
    );
    const reach = sandbox === null ? 'Runs any command as you' : `Confined to ${sandbox}`;
    text.title = [name, reach, `Made ${dated(created)}`, use].join('\n');
    const revoke = actionButton(`Revoke ${name}`, deleteIcon, () => {
      revokeToken(this.model, name).catch(reportFailure);
    });
    const row = element('div', 'jp-pty-item', text, element('div', 'jp-pty-item-actions', revoke));
    row.tabIndex = 0; // Its button shows only while the row has the pointer or the focus.
    return row;
  }
}

function dated(unixTime: number): string {
  return Time.format(new Date(unixTime * 1000));
}
