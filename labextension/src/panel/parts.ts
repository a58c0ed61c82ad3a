/** Small pieces that the parts of the panel use. */

import type { LabIcon } from '@jupyterlab/ui-components';

import { element, toolButton } from '../dom';

const drawn = new Map<LabIcon, HTMLElement>();

/** LabIcon is slow to draw, and a long list has hundreds. */
export function picture(icon: LabIcon): Node {
  const face = drawn.get(icon) ?? icon.element({ tag: 'span', className: 'jp-pty-picture' });
  face.setAttribute('aria-hidden', 'true');
  drawn.set(icon, face);
  return face.cloneNode(true);
}

export function actionButton(label: string, icon: LabIcon, onClick: () => void): HTMLButtonElement {
  const button = toolButton(label, picture(icon), onClick);
  button.className = 'jp-pty-action';
  return button;
}

/** The one thing that a view asks for most. */
export function textButton(label: string, onClick: () => void): HTMLButtonElement {
  const button = element('button', 'jp-pty-primary', label);
  button.addEventListener('click', onClick);
  return button;
}

export function quietButton(content: (Node | string)[], onClick: () => void): HTMLButtonElement {
  const button = element('button', 'jp-pty-quiet', ...content);
  button.addEventListener('click', onClick);
  return button;
}
