"""The event feed, as a page gets it through the server."""

import json

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.jupyter import PATIENT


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
        kinds = ["terminals", "panes", "layouts", "checkpoints", "revisions"]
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
