/** Agents' tokens, without their secrets, which the host does not have either. */

import { Time } from '@jupyterlab/coreutils';
import { deleteIcon } from '@jupyterlab/ui-components';

import type { AgentToken } from '../api/generated';
import type { IPtyModel } from '../api/model';
import type { Row } from '../lists/rows';
import { item, Section } from '../panel/section';
import { revokeToken } from './dialogs';

const NO_TOKEN =
  'No tokens yet. One lets an agent on another machine use terminals without your Jupyter ' +
  'token, and can confine it to a sandbox.';

export class TokenList extends Section {
  constructor(model: IPtyModel) {
    super(model, 'tokens', 'jp-pty-token-list');
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { tokens } = await this.model.call('list_tokens', {}, signal);
    const rows = tokens.map((token) => this.row(token));
    this.present(rows, rows.length ? '' : NO_TOKEN);
  }

  private row({ name, sandbox, created, last_used }: AgentToken): Row {
    const use = last_used === null ? 'Never used' : `Used ${dated(last_used)}`;
    const reach = sandbox === null ? 'Runs any command as you' : `Confined to ${sandbox}`;
    return item(name, {
      name,
      note: sandbox === null ? 'unconfined' : `in ${sandbox}`,
      place: [use],
      tooltip: [name, reach, `Made ${dated(created)}`, use].join('\n'),
      actions: [[`Revoke ${name}`, deleteIcon, () => revokeToken(this.model, name)]],
    });
  }
}

function dated(unixTime: number): string {
  return Time.format(new Date(unixTime * 1000));
}
