/** The fields that filter a list, in the look of Lab's own. */

import { caretDownEmptyIcon } from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';

import { element } from '../dom';

export function textField(label: string): HTMLInputElement {
  const input = element('input', 'jp-pty-field');
  input.placeholder = label;
  input.spellcheck = false;
  input.setAttribute('aria-label', label);
  return input;
}

export function iconButton(label: string, icon: LabIcon, onClick: () => void): HTMLButtonElement {
  const button = element('button', 'jp-pty-iconButton', icon.element({ tag: 'span' }));
  button.type = 'button';
  button.title = label;
  button.setAttribute('aria-label', label);
  button.addEventListener('click', onClick);
  return button;
}

export function textButton(label: string, onClick: () => void): HTMLButtonElement {
  const button = element('button', 'jp-pty-textButton', label);
  button.type = 'button';
  button.addEventListener('click', onClick);
  return button;
}

/** The body of a row. One that leads nowhere still takes the focus. */
export function rowButton(
  className: string,
  content: (Node | string)[],
  onClick: (() => void) | null,
): HTMLButtonElement {
  const button = element('button', className, ...content);
  button.type = 'button';
  if (onClick) {
    button.addEventListener('click', onClick);
  } else {
    button.setAttribute('aria-disabled', 'true');
  }
  return button;
}

export class Toggle {
  readonly node: HTMLButtonElement;
  on = false;

  constructor(label: string, icon: LabIcon, onChange: () => void) {
    this.node = iconButton(label, icon, () => {
      this.on = !this.on;
      this.node.setAttribute('aria-pressed', String(this.on));
      onChange();
    });
    this.node.setAttribute('aria-pressed', 'false');
  }
}

/** An option whose value is empty filters nothing. */
export type Options = Iterable<readonly [value: string, label: string]>;

export class Choice {
  private readonly select = element('select', 'jp-pty-field');
  readonly node = element(
    'span',
    'jp-pty-choice',
    this.select,
    caretDownEmptyIcon.element({ tag: 'span' }),
  );

  constructor(label: string, options: Options, onChange: () => void) {
    this.select.setAttribute('aria-label', label);
    this.select.addEventListener('change', onChange);
    this.offer(options);
  }

  get value(): string | null {
    return this.select.value || null;
  }

  set value(value: string | null) {
    this.select.value = value ?? '';
    this.select.selectedIndex = Math.max(0, this.select.selectedIndex);
  }

  offer(options: Options): void {
    const { value } = this.select;
    this.select.replaceChildren(...[...options].map(([key, label]) => new Option(label, key)));
    this.value = value;
  }
}
