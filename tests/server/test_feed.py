"""The event feed, as a page gets it through the server."""

import json

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from jupyter_pty import Client
from jupyter_pty.client.control import host_status
from tests.support.hosts import eventually, is_gone
from tests.support.jupyter import PATIENT, JupyterServer


def feed(server, query="", **headers):
    url = f"ws{server.url.removeprefix('http')}pty/api/events/stream?{query}"
    return connect(url, additional_headers=server.headers | headers, **PATIENT)


def next_of(socket, kind):
    while (message := json.loads(socket.recv(60)))["type"] != kind:
        pass
    return message


def test_it_gives_the_present_state_and_then_changes(jupyter, client):
    terminal = client.create_terminal("first")
    with feed(jupyter) as socket:
        kinds = ["terminals", "panes", "layouts", "checkpoints", "revisions", "alerts"]
        first = [json.loads(socket.recv(60)) for _ in kinds]
        assert [each["type"] for each in first] == kinds
        assert (first[0]["all"], [t["name"] for t in first[0]["changed"]]) == (True, ["first"])

        client.configure_terminal("first", name="second")
        assert next_of(socket, "events")["events"][-1]["action"] == "renamed"
        client.delete_terminal("second")
        while not (change := next_of(socket, "terminals"))["removed"]:
            pass
        assert (change["all"], change["removed"]) == (False, [terminal.id])


@pytest.mark.parametrize(
    "headers", [{"Authorization": "token wrong"}, {"X-May": "write execute"}], ids=str
)
def test_it_needs_a_login_and_leave_to_read(guarded, headers):
    with pytest.raises(InvalidStatus, match="403"):
        feed(guarded, **headers)
    with feed(guarded, **{"X-May": "read"}) as socket:
        assert json.loads(socket.recv(60))["type"] == "terminals"


def test_it_keeps_an_idle_host_running_unless_it_is_passive(own_host, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_IDLE_EXIT", "2")
    with JupyterServer(tmp_path) as server, Client() as client:
        client.create_terminal("t", program="cat")
        host = host_status().host_pid
        with feed(server, "passive=true") as passive:
            with feed(server) as active:
                for socket in (passive, active):
                    next_of(socket, "terminals")
                client.delete_terminal("t")
                assert next_of(passive, "events")["events"]
                with pytest.raises(psutil.TimeoutExpired):
                    psutil.Process(host).wait(5)
                assert not is_gone(host)
            eventually(lambda: is_gone(host))
            with pytest.raises(ConnectionClosed):
                next_of(passive, "nothing")
            assert passive.close_code == 1011
