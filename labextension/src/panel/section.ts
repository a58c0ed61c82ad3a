/** A list in the panel, and the row that they all use. */

import type { LabIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { reporting } from '../failures';
import type { Act } from '../failures';
import { rowButton } from '../lists/controls';
import { List } from '../lists/list';
import { Rows } from '../lists/rows';
import type { Row } from '../lists/rows';
import { actionButton } from './parts';

export abstract class Section extends List {
  /** `subject` is the name under which the model announces changes to it. */
  constructor(model: IPtyModel, subject: string, className: string, tag: 'div' | 'ul' = 'div') {
    const status = element('p');
    super(model, new Rows(element(tag, 'jp-pty-rows')), status);
    this.addClass('jp-pty-section');
    this.addClass(className);
    this.node.append(this.rows.node, element('div', 'jp-pty-vacant', status));
    model.listChanged.connect((_, changed) => changed === subject && this.refresh(), this);
  }

  focus(): void {
    this.rows.moveTo(0);
  }
}

interface IItem {
  name: string;
  /** At the right of the name. */
  note: Node | string;
  /** A second line. */
  place?: (Node | string)[];
  tooltip: string;
  open?: Act;
  actions?: [label: string, icon: LabIcon, act: Act][];
  /** At the left. */
  lead?: HTMLElement;
  className?: string;
  /** As that of a `Row`. */
  version?: unknown;
}

/** What fails in `open` or an action is reported to the person. */
export function item(key: string, parts: IItem): Row {
  const { name, note, place, tooltip, open, actions = [], lead = '', className = '' } = parts;
  const render = () => {
    const reported = (act: Act) => () => void keepingFocus(row.parentElement, act);
    const content = [
      element('span', 'jp-pty-item-name', name),
      element('span', 'jp-pty-item-user', note),
      place ? element('span', 'jp-pty-item-place', ...place) : '',
    ];
    const text = rowButton('jp-pty-item-text', content, open ? reported(open) : null);
    text.title = tooltip;
    const buttons = actions.map(([label, icon, act]) => actionButton(label, icon, reported(act)));
    const tail = buttons.length ? element('div', 'jp-pty-item-actions', ...buttons) : '';
    const row = element('div', `jp-pty-item ${className}`, lead, text, tail);
    return row;
  };
  return { key, version: parts.version, render };
}

/** A dialog gives the focus back to the button that opened it, which may be gone by then. */
async function keepingFocus(list: HTMLElement | null, act: Act): Promise<void> {
  await reporting(act);
  if (document.activeElement === document.body) {
    list?.focus();
  }
}
