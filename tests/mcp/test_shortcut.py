"""The shortcut for tool calls on stdio, with the SDK alone as its oracle."""

import asyncio
import contextlib
import json
import os
from types import SimpleNamespace

import pytest
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits, shortcut
from jupyter_pty.mcp.pipes import Output
from jupyter_pty.mcp.server import build_server
from jupyter_pty.mcp.stdio import serve_lines

ENVELOPE = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
PLAIN = [
    {"name": "echo"},
    {"name": "echo", "arguments": {"text": "日本\n", "more": [1.5, None]}},
    {"name": "echo", "_meta": {"progressToken": "p", "theirs/id": 1}},
    {"name": "refuse"},
    {"name": "crash"},
]
ODD = [
    {},
    {"name": 1},
    {"name": "echo", "arguments": None},
    {"name": "echo", "arguments": []},
    {"name": "echo", "_meta": {"progressToken": []}},
    {"name": "echo", "_meta": ENVELOPE},
    {"name": "echo", "unknown": 1},
]


class Session:
    """Both the client of a server and the agent behind it."""

    caller = SimpleNamespace(client="named")

    def __init__(self):
        self.sent, self.received, self.waits = asyncio.Queue(), asyncio.Queue(), asyncio.Queue()

    async def reply(self, name, arguments):
        if name == "refuse":
            raise PtyError("invalid", "No.")
        if name == "crash":
            raise RuntimeError("secret")
        if name == "wait":
            self.waits.put_nowait("began")
            try:
                await asyncio.Event().wait()
            finally:
                self.waits.put_nowait("ended")
        return f"{arguments} \udcff"

    async def lines(self):
        while message := await self.sent.get():
            yield json.dumps({"jsonrpc": "2.0", **message})

    async def write(self, text):
        self.received.put_nowait(json.loads(text))

    async def flush(self):
        pass

    async def ask(self, method, params, id=1):
        self.sent.put_nowait({"id": id, "method": method, "params": params})
        return await self.received.get()


@contextlib.asynccontextmanager
async def serving(is_short):
    session, short = Session(), shortcut.Shortcut()
    server = build_server(session, "default", short.open if is_short else None)
    served = asyncio.create_task(serve_lines(server, short, session.lines(), session))
    try:
        yield session
    finally:
        session.sent.put_nowait(None)
        await served


def hello(version):
    client = {"name": "test", "version": "1"}
    return {"protocolVersion": version, "capabilities": {}, "clientInfo": client}


@pytest.fixture
def taken(monkeypatch):
    names, answer = [], shortcut.tool_result

    def note(agent, name, arguments):
        names.append(name)
        return answer(agent, name, arguments)

    monkeypatch.setattr(shortcut, "tool_result", note)
    return names


@pytest.mark.parametrize("version", HANDSHAKE_PROTOCOL_VERSIONS)
def test_it_answers_as_the_sdk_does(version, taken, monkeypatch):
    monkeypatch.setattr(limits, "PROGRESS_EVERY", 3600)

    async def replies(is_short):
        async with serving(is_short) as session:
            found = [await session.ask("tools/call", PLAIN[0])]
            await session.ask("initialize", hello(version))
            for params in [PLAIN[0], *PLAIN, *ODD]:
                found.append(await session.ask("tools/call", params, id="é"))
            await session.ask("initialize", hello(version))
            return [*found, await session.ask("tools/call", PLAIN[0])]

    assert asyncio.run(replies(True)) == asyncio.run(replies(False))
    assert taken == [params["name"] for params in PLAIN]


def test_progress_cancelling_and_the_end_of_input_are_as_in_the_sdk(taken, monkeypatch):
    monkeypatch.setattr(limits, "PROGRESS_EVERY", 0.001)

    async def messages(is_short):
        async with serving(is_short) as session:
            await session.ask("initialize", hello("2025-06-18"))
            await session.ask("tools/call", PLAIN[0])
            session.sent.put_nowait({"id": 6, "method": "tools/call", "params": {"name": "wait"}})
            beat = await session.ask(
                "tools/call", {"name": "wait", "_meta": {"progressToken": 0}}, 7
            )
            cancel = {"method": "notifications/cancelled", "params": {"requestId": "7"}}
            session.sent.put_nowait(cancel)
            assert [await session.waits.get() for _ in range(3)] == ["began", "began", "ended"]
        rest = [session.received.get_nowait() for _ in range(session.received.qsize())]
        return [beat, *(each for each in rest if "id" in each)]

    found = asyncio.run(messages(True))
    # On a stalled machine the SDK gives up its last reply.
    assert asyncio.run(messages(False)) in (found, found[:1])
    assert (found[0]["params"]["progress"], [each["id"] for each in found[1:]]) == (0.001, [6])
    assert taken == ["wait", "wait"]


def test_writers_that_overlap_or_are_cancelled_leave_whole_texts():
    texts = [letter * 200_000 for letter in "abc"]

    async def write(descriptor, pipe):
        output = Output(descriptor)
        writers = [asyncio.create_task(output.write(text)) for text in texts]
        await asyncio.sleep(0)
        writers[0].cancel()
        return await asyncio.to_thread(pipe.read, 600_000)

    reading, writing = os.pipe()
    with open(reading) as pipe, open(writing, "w"):
        assert asyncio.run(write(writing, pipe)) == "".join(texts)
