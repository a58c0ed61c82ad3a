/** What takes the place of the jobs and terminals when it is chosen from the panel's menu. */

import type { LabIcon } from '@jupyterlab/ui-components';
import { Panel, Widget } from '@lumino/widgets';

import { element } from '../dom';
import { reporting } from '../failures';
import type { Act } from '../failures';
import { backIcon } from '../icons';
import { actionButton, textButton } from './parts';
import type { Section } from './section';

export interface IPage {
  /** The `page` argument of the command that shows the panel. */
  name: string;
  label: string;
  icon: LabIcon;
  list: Section;
  /** The button above the list. */
  action: [label: string, act: Act];
  /** For a button that a stray Enter must not press. */
  startsInList?: boolean;
}

export class Page extends Panel {
  private readonly button: HTMLElement;

  constructor(
    readonly parts: IPage,
    menuButton: HTMLElement,
    goBack: () => void,
  ) {
    super();
    const { label, list } = parts;
    const [text, act] = parts.action;
    this.addClass('jp-pty-page');
    this.button = textButton(text, () => void reporting(act));
    const back = actionButton('Back to the terminals', backIcon, goBack);
    const bar = element('div', 'jp-pty-bar', back, element('h2', '', label), menuButton);
    const head = element('div', 'jp-pty-panel-head', bar, this.button);
    this.addWidget(new Widget({ node: head }));
    this.addWidget(list);
    list.rows.leaveUpwards = () => this.button.focus();
    this.button.addEventListener('keydown', ({ key }) => key === 'ArrowDown' && list.focus());
    this.node.addEventListener('keydown', ({ key }) => key === 'Escape' && goBack());
    this.hide();
  }

  focus(): void {
    this.button.focus();
    if (this.parts.startsInList) {
      this.parts.list.focus();
    }
  }
}
