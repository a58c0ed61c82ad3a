import asyncio
import contextlib
import os
import queue
import signal

import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.client import AsyncTerminalHandle, TerminalHandle
from jupyter_pty.client.control import restart_host
from tests.support.hosts import eventually
from tests.support.jupyter import JupyterServer

# It counts until a file appears, so that a test can break the connection while output flows.
COUNTER = """sh -c 'stty -echo; i=0; while [ ! -e stop ]; do i=$((i+1)); echo $i; sleep 0.01; done
echo ready; read x; echo "got $x"; exit 4'"""


def read_until(handle, wanted):
    seen = b""
    for data in handle:
        seen += data
        if wanted in seen:
            return seen
    pytest.fail(f"the output ended without {wanted}: {seen[-200:]}")


def numbers(last):
    return b"".join(b"%d\r\n" % number for number in range(1, last + 1))


def assert_whole_count(seen):
    counted, _, rest = seen.partition(b"ready\r\n")
    assert counted == numbers(counted.count(b"\n"))
    assert rest == b"got it\r\n"


@pytest.fixture(params=["local", "url"])
def address(request, client):
    if request.param == "local":
        return ()
    server = request.getfixturevalue("jupyter")
    return server.url, server.token


def test_bytes_pass_exactly_both_ways(client, address):
    client.create_terminal("t", program="sh -c 'stty raw -echo; printf go; head -c 256; exit 5'")
    with Client(*address) as other, other.terminal("t") as handle:
        assert isinstance(handle, TerminalHandle)
        assert read_until(handle, b"go") == b"go"
        assert handle.is_connected
        assert handle.exit_code is None
        handle.send(bytes(range(256)))
        assert b"".join(handle) == bytes(range(256))
        assert (handle.wait(), handle.exit_code, handle.offset) == (5, 5, 258)
        with pytest.raises(PtyError, match="has ended"):
            handle.send("more")


def test_resize_timeout_and_kill(client, address):
    client.create_terminal("t", program="sh -c 'read x; stty size; exec sleep 99'")
    with Client(*address) as other, other.terminal("t") as handle:
        handle.resize(91, 17)
        client.configure_terminal("t", name="renamed")
        handle.send("\n")
        read_until(handle, b"17 91")
        with pytest.raises(TimeoutError):
            handle.wait(0.01)
        handle.kill("TERM")
        assert handle.exit_code == handle.wait(0) == -signal.SIGTERM


def test_disconnect_leaves_it_running_and_any_offset_can_be_had(client):
    client.create_terminal("t", program="sh -c 'stty -echo; echo one; read x; echo two'")
    handle = client.terminal("t")
    read_until(handle, b"one\r\n")
    handle.disconnect()
    assert not handle.is_connected
    assert list(handle) == []
    with pytest.raises(PtyError, match="disconnected"):
        handle.send("\n")
    with pytest.raises(TimeoutError):
        handle.wait(0)
    client.send_input("", "t")
    assert handle.wait() == 0
    for offset, expected in [(None, b"two\r\n"), (0, b"one\r\ntwo\r\n"), (7, b"o\r\n"), (10, b"")]:
        handle.connect(offset)
        assert b"".join(handle) == expected


def test_callbacks_have_had_everything_when_wait_returns(client):
    client.create_terminal("t", program="seq 200000")
    first, second = [], []
    with client.terminal("t") as handle:
        handle.disconnect()
        handle.on_data(first.append)
        handle.on_data(second.append)
        handle.connect()
        assert handle.wait() == 0
        assert b"".join(first) == b"".join(second) == numbers(200000)
        with pytest.raises(PtyError, match="on_data"):
            list(handle)


def test_a_callback_may_use_its_handle_and_its_error_is_raised(client):
    client.create_terminal("t", program="sh -c 'printf ?; read x; exit $x'")
    handle = client.terminal("t")

    def answer(data):
        handle.send("6\n")
        raise LookupError(data)

    handle.on_data(answer)
    with pytest.raises(LookupError):
        handle.wait()
    assert handle.exit_code == 6
    handle.disconnect()


def test_unread_output_waits_in_history(client, address):
    client.create_terminal("t", program="seq 500000")
    with Client(*address) as other, other.terminal("t") as handle:
        assert handle.wait() == 0
        pieces = list(handle)
    assert max(map(len, pieces)) < 500_000
    assert b"".join(pieces) == numbers(500000)


def test_refusals(client, address):
    client.create_terminal("t", program="cat")
    with Client(*address) as other:
        for name, offset, code in [
            ("no", 0, "not_found"),
            ("t", 99, "invalid"),
            ("t", -1, "invalid"),
        ]:
            with pytest.raises(PtyError) as refusal:
                other.terminal(name, offset=offset)
            assert refusal.value.code == code


def test_iteration_ends_when_the_terminal_is_deleted(client):
    client.create_terminal("t", program="cat")
    with client.terminal("t") as handle:
        client.delete_terminal("t")
        # Deleting ends the process first, and either may be the first that the handle hears of.
        with contextlib.suppress(PtyError):
            assert list(handle) == []
        assert not handle.is_connected
        with pytest.raises(PtyError) as refusal:
            handle.connect()
        assert refusal.value.code == "not_found"


def test_a_forgotten_handle_lets_go(client):
    client.create_terminal("t", program="cat")
    handle = client.terminal("t")
    assert client.terminal_status("t").viewers == 1
    del handle
    eventually(lambda: client.terminal_status("t").viewers == 0)


def test_no_gap_or_repeat_when_the_host_restarts(own_host, tmp_path):
    with Client() as client:
        client.create_terminal("t", program=COUNTER)
        with client.terminal("t") as handle:
            seen = read_until(handle, b"5\r\n")
            restart_host()
            (tmp_path / "stop").touch()
            seen += read_until(handle, b"ready")
            restart_host()
            handle.send("it\n")
            assert_whole_count(seen + b"".join(handle))
            assert handle.wait() == 4


def test_an_idle_handle_outlives_a_crash_of_the_host(own_host, tmp_path):
    (tmp_path / "stop").touch()
    with Client() as client:
        client.create_terminal("t", program=COUNTER)
        with client.terminal("t") as handle:
            read_until(handle, b"ready\r\n")
            os.kill(client.health_report().host_pid, signal.SIGKILL)
            eventually(lambda: not handle.is_connected)
            handle.send("it\n")
            assert b"".join(handle) == b"got it\r\n"
            assert handle.wait() == 4


def test_no_gap_or_repeat_when_the_server_is_killed(client, tmp_path):
    client.create_terminal("t", program=COUNTER)
    pieces = queue.SimpleQueue()
    with JupyterServer(tmp_path) as server, Client(server.url, server.token) as remote:
        handle = remote.terminal("t")
        handle.on_data(pieces.put)
        seen = pieces.get()
        server.kill()
        eventually(lambda: not handle.is_connected)
        (tmp_path / "stop").touch()
        server.start()
        handle.send("it\n")
        assert handle.wait() == 4
    while not pieces.empty():
        seen += pieces.get()
    assert_whole_count(seen)


async def test_async_iteration_and_reconnection(client, address):
    client.create_terminal("t", program="sh -c 'stty -echo; echo one; read x; stty size; exit 3'")
    async with AsyncClient(*address) as other, other.terminal("t") as handle:
        assert isinstance(handle, AsyncTerminalHandle)
        assert handle.is_connected
        async for _ in handle:
            if handle.offset == len(b"one\r\n"):
                break
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(aiter(handle)), 0.01)
        with pytest.raises(TimeoutError):
            await handle.wait(0.01)
        await handle.resize(50, 9)
        await handle.send(b"\n")
        assert b"".join([data async for data in handle]) == b"9 50\r\n"
        assert await handle.wait() == handle.exit_code == 3
        await handle.connect(0)
        assert b"".join([data async for data in handle]) == b"one\r\n9 50\r\n"


async def test_async_callbacks_and_kill(client):
    client.create_terminal("t", program="sh -c 'echo up; exec sleep 99'")
    pieces = asyncio.Queue()
    async with AsyncClient() as other:
        handle = other.terminal("t")
        handle.on_data(pieces.put)
        assert (await pieces.get()).startswith(b"up")
        await handle.disconnect()
        assert not handle.is_connected
        second = await other.terminal("t")
        await second.kill("KILL")
        assert await handle.wait() == -signal.SIGKILL
        await second.disconnect()
