"""The host's own reading of calls, however their bytes arrive."""

import asyncio
import socket

import pytest

from jupyter_pty.client.local import wire
from jupyter_pty.host.daemon.calls import Calls

CALL = wire.encode_request("/operations/count", {"text": "x" * 300})


@pytest.fixture
async def connection():
    started, cancelled = asyncio.Event(), asyncio.Event()

    async def answer(path, body, reply):
        name = path.removeprefix("/operations/")
        started.set()
        try:
            await asyncio.sleep(3600 * (name == "wait"))
        except asyncio.CancelledError:
            cancelled.set()
            raise
        reply(200, {name: len(body)})

    ours, theirs = socket.socketpair()
    loop = asyncio.get_running_loop()
    transport, _ = await loop.connect_accepted_socket(lambda: Calls(theirs, answer, {}), theirs)
    reader, writer = await asyncio.open_unix_connection(sock=ours)
    yield reader, writer, started, cancelled
    writer.close()
    transport.close()
    await asyncio.sleep(0)


async def reply_from(reader):
    reply = wire.Reply()
    while not reply.add(await reader.read(7)):
        pass
    return reply.parts()


async def test_calls_follow_each_other_in_pieces_of_any_size(connection):
    reader, writer, *_ = connection
    for size in (len(CALL), 1, 50):
        for start in range(0, len(CALL), size):
            writer.write(CALL[start : start + size])
            await asyncio.sleep(0)
        assert wire.decode_reply(*await reply_from(reader)) == {"count": 312}


async def test_hanging_up_cancels_the_call(connection):
    _, writer, started, cancelled = connection
    writer.write(wire.encode_request("/operations/wait", {}))
    await started.wait()
    writer.close()
    await cancelled.wait()


@pytest.mark.parametrize(
    "rest",
    [b"\r\n", b"Content-Length: 9999999999\r\n\r\n", b"x" * 2**16],
    ids=["none", "huge", "endless"],
)
async def test_a_call_without_a_usable_length_is_hung_up_on(connection, rest):
    reader, writer, started, _ = connection
    writer.write(b"POST /operations/count HTTP/1.1\r\n" + rest)
    assert await reader.read() == b""
    assert not started.is_set()
