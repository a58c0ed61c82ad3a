/** The panel's list of watches. */

import { deleteIcon, editIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';

import type { Watch } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';
import { confirm } from '../manage/form';
import type { Row } from '../lists/rows';
import { item, Section } from '../panel/section';
import { editWatch } from './form';
import { isWatchEvent, WatchCommandIDs } from './events';

const NO_WATCH = 'No watches yet. One tells you when a line such as “loss=nan” appears.';

export class WatchList extends Section {
  constructor(
    model: IPtyModel,
    private readonly commands: CommandRegistry,
  ) {
    super(model, 'watches', 'jp-pty-watch-list');
    model.eventsReceived.connect((_, events) => {
      if (events.some((event) => isWatchEvent(event) || event.action === 'renamed')) {
        this.refresh();
      }
    }, this);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const { watches } = await this.model.call('list_watches', {}, signal);
    const rows = watches.map((watch) => this.row(watch));
    this.present(rows, rows.length ? '' : NO_WATCH);
  }

  private row(watch: Watch): Row {
    const { id, label, pattern, terminal, workspace, matches, dropped } = watch;
    const about = watch.estimated ? 'about ' : '';
    const place = terminal ?? (workspace === null ? 'All terminals' : `Workspace ${workspace}`);
    const missed = `\n${about}${dropped.toLocaleString('en')} came too fast to be listed`;
    return item(id, {
      lead: this.onOff(watch),
      name: label,
      note: matches ? counted(matches, 'match', 'matches') : '',
      place: [place, element('code', '', pattern)],
      tooltip: `Show the matches of ${pattern}${dropped ? missed : ''}`,
      open: () => this.commands.execute(WatchCommandIDs.matches, { watch: id }),
      actions: [
        [`Change ${label}`, editIcon, () => editWatch(this.model, watch)],
        [`Remove ${label}`, deleteIcon, () => this.remove(watch)],
      ],
    });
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
