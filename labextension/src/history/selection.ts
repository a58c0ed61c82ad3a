/** A selection in a transcript. Of its lines, the page has only the two ends and those in view. */

import { Notification } from '@jupyterlab/apputils';

import type { IPtyModel } from '../api/model';
import { copy, MOST_COPIED, partialSelections, type Reading } from '../clipboard';
import { reportFailure } from '../failures';
import { counted } from '../lists/format';
import { LONGEST_LINE } from './pages';
import type { Scroller } from './scroller';

export function readSelections(model: IPtyModel, terminal: string, scroller: Scroller): void {
  const reading = (): Reading | null => {
    const rows = scroller.selectedRows();
    const [first, last] = [rows.at(0), rows.at(-1)];
    const range = first && document.getSelection()?.getRangeAt(0);
    if (!range || range.collapsed || !last) {
      return null;
    }
    const count = Number(last.dataset.line) - Number(first.dataset.line) + 1;
    if (count === rows.length && rows.every(isWhole)) {
      return null;
    }
    const start = offsetIn(first, range.startContainer, range.startOffset) ?? 0;
    const end = offsetIn(last, range.endContainer, range.endOffset) ?? Infinity;
    const place = { terminal, since: Number(first.dataset.line) - 1, head: count };
    return async () => {
      const { text } = await model.call('read_output', { ...place, max_chars: MOST_COPIED });
      const lines = text.replace(/\n$/, '').split('\n');
      if (lines.length < count) {
        const taken = counted(lines.length, 'line');
        Notification.warning(`The selection is too large. Took its first ${taken}.`, {
          autoClose: 8000,
        });
      } else if (end <= LONGEST_LINE) {
        lines.push(lines.pop()?.slice(0, end) ?? '');
      }
      return lines.join('\n').slice(start);
    };
  };
  partialSelections.set(scroller.node, reading);

  let isCopying = false; // Over plain HTTP, that makes a copy event of its own.
  scroller.node.addEventListener('copy', (event) => {
    const read = isCopying ? null : reading();
    if (read) {
      event.preventDefault();
      void read()
        .then((text) => {
          isCopying = true;
          return copy(text);
        })
        .catch(reportFailure)
        .finally(() => (isCopying = false));
    }
  });
}

function isWhole(row: HTMLElement): boolean {
  return row.offsetHeight > 0 && row.textContent.length <= LONGEST_LINE;
}

/** In characters. Null for a place outside the row. */
function offsetIn(row: HTMLElement, node: Node, offset: number): number | null {
  if (!row.contains(node)) {
    return null;
  }
  return node === row && offset ? row.textContent.length : offset;
}
