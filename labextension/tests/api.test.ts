import { afterEach, describe, expect, it, vi } from 'vitest';

import type { Terminal } from '../src/api/generated';
import { addressOf } from '../src/api/rest';
import { fakeServer } from './server';

const API = 'http://lab.test/user/me/pty/api';
const terminal = (id: string, name: string) => ({ id, name }) as Terminal;

afterEach(() => void vi.useRealTimers());

describe('a call', () => {
  it("puts the route's arguments in its path, and the rest in the query", () => {
    const args = { terminal: 'a/b?#é', since: 0, raw: false, head: null, checkpoint: 'x&y' };
    expect(addressOf('http://lab.test/user/me/', 'read_output', args)).toBe(
      `${API}/terminals/a%2Fb%3F%23%C3%A9/output?since=0&raw=false&checkpoint=x%26y`,
    );
  });

  it('means the default terminal when it names none', () => {
    expect(addressOf('/', 'read_screen', {})).toBe('/pty/api/terminals/-/screen');
  });

  it('sends what changes in the body, as the person', async () => {
    const { model, fetch } = fakeServer();
    await model.call('configure_terminal', { terminal: 't', workspace: '', name: null });
    const [request] = fetch.mock.lastCall ?? [];
    expect([request?.method, request?.url.split('?')[0]]).toEqual(['PATCH', `${API}/terminals/t`]);
    expect(request?.headers.get('X-Pty-Source')).toBe('person');
    expect(await request?.json()).toEqual({ workspace: '' });
  });

  it.each([
    [404, '{"code": "not_found", "message": "No such."}', 'not_found', 'No such.'],
    [502, '<h1>Bad Gateway</h1>', 'unavailable', 'The server answered 502.'],
    [200, '<h1>Log in</h1>', 'unavailable', 'The server answered 200.'],
  ])('fails on %i %s', async (status, body, code, message) => {
    const { model } = fakeServer(() => new Response(body, { status }));
    await expect(model.call('list_tokens', {})).rejects.toMatchObject({ code, message });
  });

  it('tells a server that is away from its own abort', async () => {
    const { model, fetch } = fakeServer();
    fetch.mockRejectedValue(new TypeError('Failed to fetch'));
    await expect(model.call('list_tokens', {})).rejects.toMatchObject({ code: 'unavailable' });
    const aborted = model.call('list_tokens', {}, AbortSignal.abort('enough'));
    await expect(aborted).rejects.toBe('enough');
  });
});

describe('the model', () => {
  it('follows the terminals, and forgets those that a full list lacks', () => {
    const { model, feed } = fakeServer();
    const [a, b] = [terminal('t-a', 'a'), terminal('t-b', 'b')];
    feed({ type: 'terminals', all: true, changed: [a, b], removed: [] });
    feed({ type: 'terminals', all: false, changed: [terminal('t-b', 'c')], removed: ['t-a'] });
    expect(['a', 'b', 'c', 't-b'].map((name) => model.find(name)?.id)).toEqual([
      undefined,
      undefined,
      't-b',
      't-b',
    ]);
    feed({ type: 'terminals', all: true, changed: [a], removed: [] });
    expect([...model.terminals.keys()]).toEqual(['t-a']);
  });

  it('announces the lists that changed, and all of them after a break', () => {
    vi.useFakeTimers();
    const { model, feed, sockets } = fakeServer();
    const changed: string[] = [];
    model.listChanged.connect((_, subject) => changed.push(subject));
    feed({ type: 'terminals', all: true, changed: [], removed: [] });
    feed({ type: 'revisions', revisions: { tokens: 1, watches: 1 } });
    feed({ type: 'revisions', revisions: { tokens: 1, watches: 2 } });
    expect(changed.splice(0)).toEqual(['tokens', 'watches', 'watches']);

    sockets[0]?.onclose?.();
    expect(model.connected).toBe(false);
    vi.runOnlyPendingTimers();
    expect(sockets).toHaveLength(2);
    feed({ type: 'revisions', revisions: { tokens: 1, watches: 2 } });
    expect(changed).toEqual(['tokens', 'watches']);
  });
});
