/** A checkpoint's screen. Saved widget state may hold any HTML, so only text and colour are kept. */

import { element } from '../dom';

/** None of these can load anything, or move text out of its place. */
const KEPT_STYLES = [
  'color',
  'background-color',
  'font-weight',
  'font-style',
  'opacity',
  'text-decoration-line',
  'text-decoration-style',
];

export function rebuildScreen(html: string): HTMLElement {
  // A parsed document is inert: it runs no script and fetches nothing.
  const { body } = new DOMParser().parseFromString(`<pre>\n${html.trimEnd()}</pre>`, 'text/html');
  return element('pre', 'jp-pty-checkpoint-screen', ...rebuildChildren(body));
}

function rebuildChildren(parent: Node): (Node | string)[] {
  return Array.from(parent.childNodes).flatMap((child) => {
    if (child instanceof Text) {
      return child.data;
    }
    if (!(child instanceof HTMLSpanElement)) {
      const isWrapper = child instanceof HTMLPreElement || child instanceof HTMLDivElement;
      return isWrapper ? rebuildChildren(child) : [];
    }
    const span = element('span', '', ...rebuildChildren(child));
    for (const name of KEPT_STYLES) {
      span.style.setProperty(name, child.style.getPropertyValue(name));
    }
    return span;
  });
}
