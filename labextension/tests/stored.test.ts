/** What layouts and notebooks hold. */

import { Widget } from '@lumino/widgets';
import { expect, it } from 'vitest';

import { readPayload } from '../src/cell/payload';
import { absolute, resolved, underRoot } from '../src/grid/paths';
import { shapeOf, toArea, toTree } from '../src/grid/tree';
import type { Tree } from '../src/grid/tree';

const tabs = (current: number, ...panes: string[]): Tree => ({ type: 'tabs', panes, current });
const tree = (sizes: number[], current = 1): Tree => ({
  type: 'split',
  direction: 'row',
  sizes,
  children: [
    tabs(current, 'a', 'b'),
    { type: 'split', direction: 'column', sizes, children: [tabs(0, 'c'), tabs(0, 'd')] },
  ],
});

it("gives a layout back from Lumino's form unchanged", () => {
  const widgets = new Map(Array.from('abcd', (id) => [id, Object.assign(new Widget(), { id })]));
  expect(toTree(toArea(tree([0.25, 0.75]), widgets))).toEqual(tree([0.25, 0.75]));
});

it('takes other sizes for the same shape, but not another tab in front', () => {
  expect(shapeOf(tree([0.5, 0.5]))).toBe(shapeOf(tree([0.1, 0.9])));
  expect(shapeOf(tree([0.5, 0.5]))).not.toBe(shapeOf(tree([0.5, 0.5], 0)));
});

it.each([
  ['/home/me', '/home/me/a/b.py', 'a/b.py'],
  ['/home/me/', '/home/me', ''],
  ['/', '/etc', 'etc'],
  ['/home/me', '/home/merle/a', null],
  ['C:\\Users\\me', 'c:\\users\\me\\Src\\a.py', 'Src/a.py'],
  ['\\\\nas\\me', '\\\\nas\\merle', null],
])('finds under %s the path %s', (root, path, relative) => {
  expect(underRoot(root, path)).toBe(relative);
  expect(underRoot(root, absolute(root, 'x/y'))).toBe('x/y');
});

it.each([
  ['/a/b', '../c\\d.py', '/a/c\\d.py'],
  ['/a/b', '/c.py', '/c.py'],
  ['C:\\a\\b', '..\\c.py', 'C:/a/c.py'],
  ['C:\\a', 'D:\\c.py', 'D:/c.py'],
  ['\\\\nas\\a', 'c.py', '//nas/a/c.py'],
])('follows from %s the printed path %s', (folder, printed, full) => {
  expect(resolved(folder, printed)).toBe(full);
});

it("reads a saved output's payload", () => {
  const saved = { version: 1, terminal: 't-1', name: 'job', command_id: 12, state: 'running' };
  expect(readPayload(saved)).toEqual({ terminal: 't-1', name: 'job', commandId: 12, server: null });
});

it.each([
  null,
  'text',
  { version: 2, terminal: 't-1', command_id: null },
  { version: 1, terminal: 7, command_id: null },
  { version: 1, terminal: 't-1', command_id: '12' },
])('does not attach to the payload %j', (damaged) => {
  expect(readPayload(damaged)).toBeNull();
});
