"""The websocket relay between a viewer and the host."""

import json

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from jupyter_pty.client.control import restart_host
from tests.support.hosts import eventually
from tests.support.jupyter import PATIENT


def stream(jupyter, terminal, query="", **headers):
    url = f"ws{jupyter.url.removeprefix('http')}pty/api/terminals/{terminal}/stream?{query}"
    return connect(url, additional_headers=jupyter.headers | headers, **PATIENT)


def read_until(socket, wanted):
    seen = b""
    while wanted not in seen:
        if isinstance(frame := socket.recv(60), bytes):
            seen += frame
    return seen


def read_to_the_end(socket):
    """The output, the text messages and the close code."""
    output, messages = bytearray(), []
    try:
        while True:
            frame = socket.recv(60)
            output.extend(frame) if isinstance(frame, bytes) else messages.append(json.loads(frame))
    except ConnectionClosed:
        return bytes(output), messages, socket.close_code


def test_keys_and_sizes_go_in_and_output_comes_out(jupyter, client):
    client.run_command("echo before-$((1+1))", "t")
    with stream(jupyter, "t") as socket:
        read_until(socket, b"before-2")
        socket.send(json.dumps({"type": "resize", "cols": 77, "rows": 21}))
        socket.send(b"stty size\r")
        read_until(socket, b"21 77")
    eventually(lambda: client.terminal_status("t").viewers == 0)


def test_a_command_s_stream_ends_with_its_exit_code_and_a_normal_close(jupyter, client):
    outcome = client.run_command("echo out; (exit 3)", "t")
    with stream(jupyter, "t", f"command_id={outcome.command_id}&offset=0") as socket:
        output, messages, code = read_to_the_end(socket)
    assert b"out\r\n" in output
    assert (messages[-1], code) == ({"type": "end", "exit_code": 3}, 1000)


@pytest.mark.parametrize(
    ("terminal", "query", "error"), [("nowhere", "", "not_found"), ("t", "ofset=1", "invalid")]
)
def test_a_bad_query_is_explained_and_closed_for_good(jupyter, client, terminal, query, error):
    client.create_terminal("t")
    with stream(jupyter, terminal, query) as socket:
        _, messages, code = read_to_the_end(socket)
    assert ([message["code"] for message in messages], code) == ([error], 1000)


def test_a_host_that_goes_away_is_a_reason_to_connect_again(jupyter, client):
    client.run_command("echo kept-$((1+1))", "t")
    with stream(jupyter, "t") as socket:
        read_until(socket, b"kept-2")
        restart_host()
        assert read_to_the_end(socket)[2] == 1011
    with stream(jupyter, "t") as socket:
        read_until(socket, b"kept-2")


@pytest.mark.parametrize(
    ("query", "headers", "sender"),
    [
        ("", {}, ("script", None)),
        ("source=person", {}, ("person", None)),
        ("source=notebook&client=made-up&terminal=other", {}, ("script", None)),
        ("source=person", {"X-Pty-Source": "agent", "X-Pty-Client": "%C3%A9"}, ("agent", "é")),
    ],
)
def test_who_typed_is_not_the_query_s_to_say(jupyter, client, query, headers, sender):
    client.run_command("true", "t")
    with stream(jupyter, "t", query, **headers) as socket:
        socket.send(b"echo typed-$((1+1))\r")
        read_until(socket, b"typed-2")
    (command,) = client.list_commands("t", query="typed")
    assert (command.source, command.client) == sender


def test_a_stalled_reader_costs_the_server_no_memory_and_loses_nothing(jupyter, client):
    size, server = 60 * 2**20, psutil.Process(jupyter.process.pid)
    client.create_terminal("t")
    with stream(jupyter, "t", "offset=0") as socket:
        socket.recv(60)
        before = server.memory_info().rss
        client.run_command(f"yes {'@' * 4095} | head -c {size}", "t", max_chars=1)
        assert server.memory_info().rss - before < size / 3
        client.kill_terminal("t")
        output, _, code = read_to_the_end(socket)
    assert (output.count(b"@" * 4095 + b"\r\n"), code) == (size // 4096, 1000)
