/** The panel's list of watches. */

import { deleteIcon, editIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import type { Watch } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';
import { confirm } from '../manage/form';
import { actionButton, emptyState } from '../panel/parts';
import { Section } from '../panel/section';
import { editWatch } from './form';
import { isWatchEvent, WatchCommandIDs } from './events';

const NO_WATCH = 'None yet. Add one with + to be told when a line such as “loss=nan” appears.';

export class WatchList extends Section {
  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, 'watches');
    this.addClass('jp-pty-watch-list');
    model.eventsReceived.connect((_, events) => {
      if (events.some((event) => isWatchEvent(event) || event.action === 'renamed')) {
        this.reload();
      }
    }, this);
  }

  protected async rows(signal: AbortSignal): Promise<HTMLElement[]> {
    const { watches } = await this.model.call('list_watches', {}, signal);
    return watches.length ? watches.map((watch) => this.row(watch)) : [emptyState(NO_WATCH)];
  }

  private row(watch: Watch): HTMLElement {
    const { id, label, pattern, terminal, workspace, matches, dropped } = watch;
    const about = watch.estimated ? 'about ' : '';
    const place = terminal ?? (workspace === null ? 'All terminals' : `Workspace ${workspace}`);
    const open = element(
      'button',
      'jp-pty-item-text',
      element('span', 'jp-pty-item-name', label),
      element('span', 'jp-pty-item-user', matches ? counted(matches, 'match', 'matches') : ''),
      element('span', 'jp-pty-item-place', place, element('code', '', pattern)),
    );
    open.title = [
      `Show the matches of ${pattern}`,
      dropped ? `${about}${dropped.toLocaleString('en')} came too fast to be listed` : '',
    ]
      .join('\n')
      .trim();
    open.addEventListener('click', () => {
      this.commands.execute(WatchCommandIDs.matches, { watch: id }).catch(reportFailure);
    });
    const edit = actionButton(`Change ${label}`, editIcon, () => void editWatch(this.model, watch));
    const remove = actionButton(`Remove ${label}`, deleteIcon, () => {
      this.remove(watch).catch(reportFailure);
    });
    const actions = element('div', 'jp-pty-item-actions', edit, remove);
    return element('div', 'jp-pty-item', this.onOff(watch), open, actions);
  }

  private onOff({ id, label, enabled }: Watch): HTMLElement {
    const box = element('input', 'jp-pty-watch-switch');
    Object.assign(box, { type: 'checkbox', checked: enabled, title: 'On or off' });
    box.setAttribute('aria-label', `Watch for ${label}`);
    box.addEventListener('change', () => {
      this.model
        .call('configure_watch', { watch: id, enabled: box.checked })
        .catch((error: unknown) => {
          box.checked = enabled;
          reportFailure(error);
        });
    });
    return box;
  }

  private async remove({ id, label }: Watch): Promise<void> {
    if (await confirm('Remove the Watch', `Remove “${label}”? Its matches stay.`, 'Remove')) {
      await this.model.call('remove_watch', { watch: id });
    }
  }
}
