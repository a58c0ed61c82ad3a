"""The host's end of a websocket, with the library's own client at the other."""

import asyncio
import socket
from functools import partial

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from jupyter_pty.client.streams.opening import _PassingOn
from jupyter_pty.host.daemon.calls import Calls


async def connected(route, path="/it?name=a+b", **settings):
    ours, theirs = socket.socketpair()
    loop = asyncio.get_running_loop()
    await loop.connect_accepted_socket(lambda: Calls(theirs, None, {"/it": route}), theirs)
    return await connect(f"ws://pty{path}", sock=ours, proxy=None, **settings)


async def test_a_key_does_not_overtake_what_waits_and_a_close_drops_nothing():
    got, may_go_on, ended = [], asyncio.Event(), asyncio.Event()

    def take_key(message):
        return len(message) == 1 and not got.append(message)

    async def route(websocket):
        websocket.send(websocket.query)
        async for message in websocket.messages(take_key):
            websocket.send(b"busy")
            await may_go_on.wait()
            got.append(message)
        ended.set()

    client = await connected(route)
    assert await client.recv() == '{"name": "a b"}'
    await client.send(b"1")
    await client.send(["in ", "pieces"])
    assert await client.recv() == b"busy"
    await client.send(b"2")
    await client.close()
    may_go_on.set()
    await ended.wait()
    assert got == [b"1", "in pieces", b"2"]


@pytest.mark.linux
async def test_what_came_before_a_hang_up_is_read_though_a_write_fails_first():
    got = asyncio.Future()

    async def route(websocket):
        await has_connected.wait()
        for key in (b"a", b"b", b"c"):
            await client.send(key)
        with client.transport.get_extra_info("socket").dup() as theirs:
            theirs.shutdown(socket.SHUT_RDWR)
        websocket.send(b"a prompt")
        got.set_result([message async for message in websocket.messages()])

    has_connected = asyncio.Event()
    client = await connected(route)
    has_connected.set()
    assert await got == [b"a", b"b", b"c"]
    await client.close()


async def test_a_relay_reads_no_more_until_all_that_it_has_read_is_passed_on():
    passing = asyncio.Queue()

    def pass_on(frame):
        passing.put_nowait(passed := asyncio.Future())
        return passed

    async def route(websocket):
        websocket.send(b"first")
        websocket.send(b"second")
        await websocket.closed()

    client = await connected(route, create_connection=partial(_PassingOn, pass_on=pass_on))
    for is_last in (False, True):
        (await passing.get()).set_result(None)
        await asyncio.sleep(0)
        assert client.transport.is_reading() == is_last
    await client.close()


async def test_a_message_that_is_too_long_ends_the_connection_and_its_sender():
    sending = asyncio.Future()

    async def send():
        await sending

    async def route(websocket):
        websocket.send_from(send())
        async for _ in websocket.messages():
            pass

    client = await connected(route)
    with pytest.raises(ConnectionClosedError):
        await client.send(bytes(16 * 2**20 + 1))
        await client.recv()
    await asyncio.wait([sending])
    with pytest.raises(InvalidStatus, match="404"):
        await connected(route, "/elsewhere")
