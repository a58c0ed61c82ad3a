import { afterEach, beforeEach, expect, it, vi } from 'vitest';

import { ALL_SENT } from '../src/stream/protocol';
import type { Frame, IChannelListener, Transport } from '../src/stream/protocol';
import { TerminalStream } from '../src/stream/stream';

const STATUS = JSON.stringify({ type: 'status', terminal: {} });
const REFUSAL = JSON.stringify({ type: 'error', code: 'not_found', message: 'Gone.' });
const BROKEN = 1006;

function connect() {
  const channels: (IChannelListener & { over: string; sent: Frame[] })[] = [];
  const transport =
    (over: string): Transport =>
    (_terminal, _query, listener) => {
      const sent: Frame[] = [];
      channels.push({ ...listener, over, sent });
      return { send: (frame) => sent.push(frame), close: vi.fn() };
    };
  const states: string[] = [];
  const undrawn: (() => void)[] = [];
  const stream = new TerminalStream(
    { terminal: 't', transports: [transport('websocket'), transport('comm')] },
    {
      connection: ({ kind }) => states.push(kind),
      status: vi.fn(),
      snapshot: vi.fn(),
      output: (_data, onDrawn) => undrawn.push(onDrawn),
    },
  );
  const host = () => channels.at(-1) ?? expect.unreachable();
  return { stream, channels, host, states, undrawn };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it('acknowledges output once it is drawn, and not when it comes', () => {
  const { host, undrawn } = connect();
  host().frame(STATUS);
  host().frame(new Uint8Array(40_000));
  host().frame(new Uint8Array(40_000));
  expect(host().sent).toEqual([]);
  undrawn.forEach((draw) => draw());
  expect(host().sent).toEqual([JSON.stringify({ type: 'ack', bytes: 80_000 })]);
});

it("sends a new connection neither the old one's acknowledgements nor stale keys", () => {
  const { stream, channels, host, undrawn } = connect();
  host().frame(STATUS);
  host().frame(new Uint8Array(100_000));
  host().closed(BROKEN);
  stream.type(new Uint8Array([13]));
  vi.runOnlyPendingTimers();
  host().frame(STATUS);
  undrawn.forEach((draw) => draw());
  expect(channels.map(({ sent }) => sent)).toEqual([[], []]);
});

it('keeps the keys that are typed while it first connects, unless that fails', () => {
  const [slow, failing] = [connect(), connect()];
  for (const { stream, host } of [slow, failing]) {
    stream.type(new Uint8Array([13]));
    host().closed(BROKEN); // The other transport is tried next.
  }
  failing.host().closed(BROKEN);
  vi.runOnlyPendingTimers();
  slow.host().frame(STATUS);
  failing.host().frame(STATUS);
  expect([slow.host().sent, failing.host().sent]).toEqual([[new Uint8Array([13])], []]);
});

it('sends a long paste whole, in frames of a bounded size', () => {
  const { stream, host } = connect();
  host().frame(STATUS);
  stream.type(new Uint8Array(2 ** 17 + 1));
  expect(host().sent.map(({ length }) => length)).toEqual([2 ** 16, 2 ** 16, 1]);
});

it('neither types nor resizes for a viewer that may only read', () => {
  const { stream, host } = connect();
  host().frame(JSON.stringify({ type: 'read_only' }));
  host().frame(STATUS);
  stream.type(new Uint8Array([13]));
  stream.resize({ cols: 80, rows: 24 });
  expect(host().sent).toEqual([]);
});

it('tries the next transport at once, and keeps the one that reached the terminal', () => {
  const { channels, host, states } = connect();
  host().closed(BROKEN);
  host().frame(STATUS);
  host().closed(BROKEN);
  vi.runOnlyPendingTimers();
  expect(channels.map(({ over }) => over)).toEqual(['websocket', 'comm', 'comm']);
  expect(states).toEqual(['live', 'disconnected']);
});

it('gives up when every transport is refused', () => {
  const { channels, host, states } = connect();
  for (let count = 0; count < 2; count++) {
    host().frame(REFUSAL);
    host().closed(ALL_SENT);
  }
  vi.runOnlyPendingTimers();
  expect([channels.length, states]).toEqual([2, ['refused']]);
});

it('does not connect again once it is disposed of', () => {
  const { stream, channels, host } = connect();
  host().frame(STATUS);
  host().closed(BROKEN);
  stream.dispose();
  vi.runOnlyPendingTimers();
  expect(channels).toHaveLength(1);
});
