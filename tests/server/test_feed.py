"""The event feed, as a page gets it through the server."""

import asyncio
import json

import psutil
import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import host_status
from tests.server.calls import guarded, handshake, soon
from tests.support.hosts import is_gone

FEED = "pty/api/events/stream"


async def test_it_gives_the_present_state_and_then_changes(client, connect):
    terminal = client.create_terminal("first")
    socket = await connect(FEED)
    kinds = ["terminals", "panes", "layouts", "checkpoints", "revisions", "alerts"]
    first = [json.loads(await socket.receive()) for _ in kinds]
    assert [each["type"] for each in first] == kinds
    assert (first[0]["all"], [t["name"] for t in first[0]["changed"]]) == (True, ["first"])

    client.configure_terminal("first", name="second")
    assert (await socket.next_of("events"))["events"][-1]["action"] == "renamed"
    client.delete_terminal("second")
    while not (change := await socket.next_of("terminals"))["removed"]:
        pass
    assert (change["all"], change["removed"]) == (False, [terminal.id])


@guarded
@pytest.mark.parametrize(
    "headers", [{"Authorization": "token wrong"}, {"X-May": "write execute"}], ids=str
)
async def test_it_needs_a_login_and_leave_to_read(client, connect, headers):
    assert await handshake(connect(FEED, headers=headers)) == 403
    socket = await connect(FEED, headers={"X-May": "read"})
    assert json.loads(await socket.receive())["type"] == "terminals"


async def test_it_keeps_an_idle_host_running_unless_it_is_passive(own_host, connect, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_IDLE_EXIT", "2")
    with Client() as client:
        client.create_terminal("t", program="cat")
        host = host_status().host_pid
        passive, active = await connect(FEED, "passive=true"), await connect(FEED)
        for socket in (passive, active):
            assert await socket.next_of("terminals")
        client.delete_terminal("t")
        assert (await passive.next_of("events"))["events"]
        with pytest.raises(psutil.TimeoutExpired):
            await asyncio.to_thread(psutil.Process(host).wait, 5)
        assert not is_gone(host)
        active.close()
        async for _ in active:
            pass
        await soon(lambda: is_gone(host))
        assert (await passive.next_of("nothing"), passive.close_code) == (None, 1011)
