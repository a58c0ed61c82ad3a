import { expect, it, vi } from 'vitest';

import { Pages } from '../src/history/pages';
import { fakeServer } from './server';

/** The host gives at most `most` lines in a reply, as it does when they are long. */
async function pagesOf(lines: string[], most = Infinity) {
  const { model, fetch } = fakeServer(({ url }) => {
    const query = new URL(url).searchParams;
    const since = Number(query.get('since'));
    const page = lines.slice(since, since + Math.min(Number(query.get('head')), most));
    const text = page.map((line) => `${line}\n`).join('');
    return Response.json({ text, total_lines: lines.length, cursor: lines.length });
  });
  let onLoaded: () => void = vi.fn();
  const pages = new Pages(model, 't', { loaded: () => onLoaded(), failed: expect.unreachable });
  const refresh = () => pages.refresh(new AbortController().signal);
  const visit = (line: number) =>
    new Promise<void>((resolve) => {
      onLoaded = resolve;
      pages.want(line, line);
    });
  await refresh();
  return { pages, fetch, refresh, visit };
}

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${index + 1}`);

it('gives each line its number, however the replies are cut', async () => {
  const lines = numbered(450).map((line, index) => (index % 7 ? line : ''));
  const { pages, visit } = await pagesOf(lines, 64);
  for (const line of [450, 201, 200]) {
    await visit(line);
  }
  expect(lines.map((_, index) => pages.line(index + 1))).toEqual(lines);
});

it('shows the old text of a line that was redrawn until the new has come', async () => {
  const lines = ['10%'];
  const { pages, refresh, visit } = await pagesOf(lines);
  await visit(1);
  lines[0] = '90%';
  await refresh();
  expect(pages.line(1)).toBe('10%');
  await visit(1);
  expect(pages.line(1)).toBe('90%');
});

it('keeps the pages near the view, and forgets those far behind', async () => {
  const { pages, fetch, visit } = await pagesOf(numbered(8000));
  for (let line = 1; line < 8000; line += 200) {
    await visit(line);
  }
  fetch.mockClear();
  pages.want(7000, 8000);
  expect(fetch).not.toHaveBeenCalled();
  expect([pages.line(1), pages.line(7000)]).toEqual([undefined, '7000']);
});
