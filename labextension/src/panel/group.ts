/** A list under a heading that counts its rows, and folds it away. */

import { caretDownIcon } from '@jupyterlab/ui-components';
import { Panel, Widget } from '@lumino/widgets';

import { element } from '../dom';
import type { List } from '../lists/list';
import { picture, quietButton } from './parts';

export class Group extends Panel {
  constructor(
    label: string,
    readonly list: List,
    ...tools: HTMLElement[]
  ) {
    super();
    this.addClass('jp-pty-group');
    const count = element('span', 'jp-pty-group-count');
    const fold = quietButton([picture(caretDownIcon), label, count], () => {
      list.setHidden(!list.isHidden);
      fold.setAttribute('aria-expanded', String(!list.isHidden));
    });
    fold.setAttribute('aria-expanded', 'true');
    const head = element('div', 'jp-pty-group-head', element('h2', '', fold), ...tools);
    this.addWidget(new Widget({ node: head }));
    this.addWidget(list);
    list.presented.connect(() => (count.textContent = String(list.rows.keys.length || '')));
  }

  get hasRowsInSight(): boolean {
    return this.list.isVisible && this.list.rows.keys.length > 0;
  }
}
