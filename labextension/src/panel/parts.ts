/** Small pieces that the sections of the panel use. */

import type { LabIcon } from '@jupyterlab/ui-components';

import { element, toolButton } from '../dom';

const drawn = new Map<LabIcon, HTMLElement>();

export function actionButton(label: string, icon: LabIcon, onClick: () => void): HTMLButtonElement {
  // LabIcon is slow to draw, and a long list has hundreds of these.
  const face = drawn.get(icon) ?? icon.element({ tag: 'span' });
  drawn.set(icon, face);
  const button = toolButton(label, face.cloneNode(true), onClick);
  button.className = 'jp-pty-action';
  return button;
}

export function textButton(label: string, onClick: () => void): HTMLButtonElement {
  const button = element('button', 'jp-mod-styled jp-mod-accept', label);
  button.addEventListener('click', onClick);
  return button;
}

export function emptyState(text: string, ...buttons: HTMLElement[]): HTMLElement {
  return element('div', 'jp-pty-vacant', element('p', '', text), ...buttons);
}
