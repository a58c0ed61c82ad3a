"""The websocket relay between a viewer and the host."""

import asyncio
import json

import psutil
import pytest
from websockets.sync.client import connect as connect_to_process

from jupyter_pty import Client
from jupyter_pty.client.control import restart_host
from tests.server.calls import soon
from tests.support.jupyter import PATIENT

STREAM = "pty/api/terminals/t/stream"


async def read_until(socket, wanted):
    seen = b""
    async for frame in socket:
        if isinstance(frame, bytes) and wanted in (seen := seen + frame):
            return
    pytest.fail(f"it ended without {wanted}: {seen}")


async def read_to_the_end(socket):
    """The output, the text messages and the close code."""
    frames = [frame async for frame in socket]
    output = b"".join(frame for frame in frames if isinstance(frame, bytes))
    return output, [json.loads(each) for each in frames if isinstance(each, str)], socket.close_code


async def test_keys_and_sizes_go_in_and_output_comes_out(client, connect):
    client.run_command("echo before-$((1+1))", "t")
    socket = await connect(STREAM)
    await read_until(socket, b"before-2")
    await socket.send(json.dumps({"type": "resize", "cols": 77, "rows": 21}))
    await socket.send(b"stty size\r")
    await read_until(socket, b"21 77")
    socket.close()
    await soon(lambda: client.terminal_status("t").viewers == 0)


async def test_a_command_s_stream_ends_with_its_exit_code_and_a_normal_close(client, connect):
    outcome = client.run_command("echo out; (exit 3)", "t")
    socket = await connect(STREAM, f"command_id={outcome.command_id}&offset=0")
    output, messages, code = await read_to_the_end(socket)
    assert b"out\r\n" in output
    assert (messages[-1], code) == ({"type": "end", "exit_code": 3}, 1000)


@pytest.mark.parametrize(
    ("terminal", "query", "error"), [("nowhere", "", "not_found"), ("t", "ofset=1", "invalid")]
)
async def test_a_bad_query_is_explained_and_closed_for_good(
    client, connect, terminal, query, error
):
    client.create_terminal("t")
    socket = await connect(f"pty/api/terminals/{terminal}/stream", query)
    _, messages, code = await read_to_the_end(socket)
    assert ([message["code"] for message in messages], code) == ([error], 1000)


async def test_a_host_that_goes_away_is_a_reason_to_connect_again(own_host, connect):
    with Client() as client:
        client.run_command("echo kept-$((1+1))", "t")
    socket = await connect(STREAM)
    await read_until(socket, b"kept-2")
    await asyncio.to_thread(restart_host)
    assert (await read_to_the_end(socket))[2] == 1011
    await read_until(await connect(STREAM), b"kept-2")


@pytest.mark.parametrize(
    ("query", "headers", "sender"),
    [
        ("", {}, ("script", None)),
        ("source=person", {}, ("person", None)),
        ("source=notebook&client=made-up&terminal=other", {}, ("script", None)),
        ("source=person", {"X-Pty-Source": "agent", "X-Pty-Client": "%C3%A9"}, ("agent", "é")),
    ],
)
async def test_who_typed_is_not_the_query_s_to_say(client, connect, query, headers, sender):
    client.run_command("true", "t")
    socket = await connect(STREAM, query, headers)
    await socket.send(b"echo typed-$((1+1))\r")
    await read_until(socket, b"typed-2")
    (command,) = client.list_commands("t", query="typed")
    assert (command.source, command.client) == sender


def test_a_stalled_reader_costs_the_server_no_memory_and_loses_nothing(jupyter, client):
    size, server = 60 * 2**20, psutil.Process(jupyter.process.pid)
    client.create_terminal("t")
    url = f"ws{jupyter.url.removeprefix('http')}{STREAM}?offset=0"
    with connect_to_process(url, additional_headers=jupyter.headers, **PATIENT) as socket:
        socket.recv(60)
        before = server.memory_info().rss
        client.run_command(f"yes {'@' * 4095} | head -c {size}", "t", max_chars=1)
        assert server.memory_info().rss - before < size / 3
        client.kill_terminal("t")
        output = b"".join(frame for frame in socket if isinstance(frame, bytes))
    assert (output.count(b"@" * 4095 + b"\r\n"), socket.close_code) == (size // 4096, 1000)
