import { PromiseDelegate } from '@lumino/coreutils';
import { Widget } from '@lumino/widgets';
import { afterEach, expect, it, vi } from 'vitest';

import type { IPtyModel } from '../src/api/model';
import { element } from '../src/dom';
import { List } from '../src/lists/list';
import { Rows } from '../src/lists/rows';
import { fakeServer } from './server';

/** Each load waits for the test to give it the text to show. */
class Held extends List {
  readonly loads: { answer: PromiseDelegate<string>; signal: AbortSignal }[] = [];
  override refresh = super.refresh.bind(this);
  override restart = super.restart.bind(this);

  constructor(model: IPtyModel) {
    const status = element('p');
    super(model, new Rows(element('div')), status);
    this.node.append(status);
  }

  protected async load(signal: AbortSignal): Promise<void> {
    const answer = new PromiseDelegate<string>();
    this.loads.push({ answer, signal });
    const text = await answer.promise;
    signal.throwIfAborted();
    this.present([], text);
  }
}

const settle = () => vi.advanceTimersByTimeAsync(1000);

async function shown() {
  vi.useFakeTimers();
  const { model, feed } = fakeServer();
  const list = new Held(model);
  Widget.attach(list, document.body);
  await settle();
  return { list, loads: list.loads, feed };
}

afterEach(async () => {
  await settle();
  vi.useRealTimers();
  document.body.replaceChildren();
});

it('lets a request finish, and asks once more for all the news that came meanwhile', async () => {
  const { list, loads } = await shown();
  for (let count = 0; count < 3; count++) {
    list.refresh();
    await settle();
  }
  expect(loads).toHaveLength(1);
  loads[0]?.answer.resolve('first');
  await settle();
  expect(list.node.textContent).toBe('first');
  loads[1]?.answer.resolve('second');
  await settle();
  expect([list.node.textContent, loads.length]).toEqual(['second', 2]);
});

it('shows no answer to an earlier question, even one that comes last', async () => {
  const { list, loads } = await shown();
  list.restart();
  await settle();
  loads[1]?.answer.resolve('wanted');
  loads[0]?.answer.resolve('outdated');
  await settle();
  expect(list.node.textContent).toBe('wanted');
});

it('asks once for keys that follow each other within the delay', async () => {
  const { list, loads } = await shown();
  for (let count = 0; count < 3; count++) {
    list.restart(100);
    await vi.advanceTimersByTimeAsync(50);
  }
  await settle();
  expect(loads).toHaveLength(2);
});

it('asks for nothing while hidden, and catches up when shown', async () => {
  const { list, loads } = await shown();
  list.hide();
  list.restart();
  list.refresh();
  await settle();
  expect(loads).toHaveLength(1);
  list.show();
  await settle();
  expect(loads).toHaveLength(2);
});

it('shows a failure until the connection is back', async () => {
  const { list, loads, feed } = await shown();
  loads[0]?.answer.reject(new Error('Away.'));
  await settle();
  expect([list.node.textContent, list.hasClass('jp-mod-failed')]).toEqual(['Away.', true]);
  feed({ type: 'terminals', all: true, changed: [], removed: [] });
  await settle();
  loads[1]?.answer.resolve('back');
  await settle();
  expect([list.node.textContent, list.hasClass('jp-mod-failed')]).toEqual(['back', false]);
});

it('gives up its request when it is closed', async () => {
  const { list, loads } = await shown();
  list.dispose();
  expect(loads[0]?.signal.aborted).toBe(true);
});
