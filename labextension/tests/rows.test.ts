import { afterEach, describe, expect, it, vi } from 'vitest';

import { element } from '../src/dom';
import { Listbox, Rows } from '../src/lists/rows';
import type { Row } from '../src/lists/rows';

function row(key: string, version?: unknown): Row {
  const button = (label: string) => element('button', '', `${label} ${key}`);
  return { key, version, render: () => element('div', '', button('open'), button('remove')) };
}

function rowsOf(...keys: string[]): Rows {
  const rows = new Rows(document.body.appendChild(element('div')));
  rows.show(keys.map((key) => row(key)));
  return rows;
}

/** Gives the text of what then has the focus. */
function press(...keys: string[]) {
  for (const key of keys) {
    document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  }
  return document.activeElement?.textContent;
}

const texts = ({ node }: Rows, selector: string) =>
  [...node.querySelectorAll(selector)].map(({ textContent }) => textContent);

afterEach(() => document.body.replaceChildren());

describe('Rows', () => {
  it.each(['abcd', 'dcba', 'bdac', 'xaybz', 'c', ''])('goes from abcd to "%s"', (order) => {
    const rows = rowsOf();
    for (const keys of ['abcd', order]) {
      rows.show(Array.from(keys, (key) => row(key, 1)));
    }
    expect(texts(rows, 'button:first-child')).toEqual(Array.from(order, (key) => `open ${key}`));
  });

  it('draws a row again only when its version changes', () => {
    const rows = rowsOf();
    rows.show([row('same', 1), row('changed', 1), row('unversioned')]);
    const before = [...rows.node.children];
    rows.show([row('same', 1), row('changed', 2), row('unversioned')]);
    expect(before.map(({ isConnected }) => isConnected)).toEqual([true, false, false]);
  });

  it('keeps the focus on the same button of a row that is drawn again and moved', () => {
    const rows = rowsOf('a', 'b');
    rows.moveTo(1);
    press('ArrowRight');
    rows.show([row('new'), row('a'), row('b')]);
    expect(press()).toBe('remove b');
  });

  it("gives a removed row's focus to the body of the next, and not to its button", () => {
    const rows = rowsOf('a', 'b', 'c');
    rows.moveTo(1);
    press('ArrowRight');
    rows.show([row('a'), row('c')]);
    expect(press()).toBe('open c');
  });

  it('leaves a focus that is elsewhere alone', () => {
    const rows = rowsOf('a');
    rows.moveTo(0);
    document.body.appendChild(element('button', '', 'outside')).focus();
    rows.show([row('a')]);
    expect(press()).toBe('outside');
  });

  it('is walked by the keys, which stop at its edges', () => {
    rowsOf('a', 'b', 'c').moveTo(0);
    expect(press('ArrowUp', 'ArrowLeft')).toBe('open a');
    expect(press('ArrowDown', 'ArrowRight', 'ArrowRight')).toBe('remove b');
    expect(press('End', 'ArrowDown')).toBe('open c');
    expect(press('PageUp')).toBe('open a');
  });

  it('is left by Up only from its first row', () => {
    const rows = rowsOf('a', 'b');
    const leave = (rows.leaveUpwards = vi.fn());
    rows.moveTo(1);
    press('ArrowUp');
    expect(leave).not.toHaveBeenCalled();
    press('ArrowUp');
    expect(leave).toHaveBeenCalledOnce();
  });

  it('has the stops for Tab in the current row, or else in the first', () => {
    const rows = rowsOf('a', 'b');
    rows.moveTo(1);
    expect(texts(rows, '[tabindex="0"]')).toEqual(['open b', 'remove b']);
    rows.show([row('a')]);
    expect(texts(rows, '[tabindex="0"]')).toEqual(['open a', 'remove a']);
  });
});

describe('Listbox', () => {
  function listbox(): Listbox {
    const node = document.body.appendChild(element('div'));
    const box: Listbox = new Listbox(node, 'Letters', (key) => box.setCurrent(key));
    box.show([row('a'), row('b')]);
    node.focus();
    return box;
  }
  const selected = (box: Listbox) => texts(box, '[aria-selected] > :first-child');

  it('selects by keys and clicks, and keeps the focus itself', () => {
    const box = listbox();
    press('ArrowDown', 'ArrowDown');
    expect(selected(box)).toEqual(['open b']);
    expect(document.activeElement).toBe(box.node);
    box.nodeOf('a')?.click();
    expect(selected(box)).toEqual(['open a']);
    expect(box.node.getAttribute('aria-activedescendant')).toBe(box.nodeOf('a')?.id);
    expect(texts(box, '[tabindex="0"]')).toEqual([]);
  });

  it('selects no other row while the selected one is away', () => {
    const box = listbox();
    box.setCurrent('a');
    box.show([row('b')]);
    expect(selected(box)).toEqual([]);
    box.show([row('a'), row('b')]);
    expect(selected(box)).toEqual(['open a']);
  });
});
