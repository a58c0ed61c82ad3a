"""What each permission allows over REST, MCP and the websocket, and what terminals inherit."""

import json
import re

import httpx2
import pytest
from mcp import MCPError
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.server.callers import without_tokens
from tests.mcp.agents import over_http
from tests.support.jupyter import PATIENT, JupyterServer

ROUTES = [
    *((each.method, "api" + re.sub(r"\{\w+\}", "t", each.route)) for each in OPERATIONS.values()),
    ("GET", "api/openapi.json"),
    ("GET", "api/terminals/t/stream"),
    ("GET", "api/events/stream"),
    ("GET", "api/unknown"),
    ("POST", "mcp"),
]


def walk(server, headers, routes=ROUTES):
    with httpx2.Client(base_url=f"{server.url}pty/", timeout=60) as http:
        replies = {}
        for method, route in routes:
            replies[method, route] = http.request(method, route, headers=headers)
            http.cookies.clear()
        return replies


def handshake(server, headers, query=""):
    """The status with which the websocket is refused, or else its first message's type."""
    url = f"ws{server.url.removeprefix('http')}pty/api/terminals/t/stream?{query}"
    try:
        with connect(url, additional_headers=headers, **PATIENT) as socket:
            return json.loads(socket.recv(60))["type"]
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.fixture
def untouched(client):
    client.create_terminal("t")
    yield
    assert [(each.name, each.state) for each in client.list_terminals()] == [("t", "running")]


@pytest.mark.parametrize("allowed", ["", "read", "read write"])
def test_a_route_needs_the_permission_of_its_effect(guarded, untouched, allowed):
    headers = guarded.headers | {"X-May": allowed}
    effects = {
        (each.method, "api" + re.sub(r"\{\w+\}", "absent", each.route)): each.effect
        for each in OPERATIONS.values()
    }
    for route, reply in walk(guarded, headers, effects).items():
        assert (reply.status_code == 403) == (effects[route] not in allowed), route
    assert handshake(guarded, headers) == 403
    assert handshake(guarded, headers, "read_only=true&read_only=false") == 403
    assert handshake(guarded, headers, "read_only=true") == ("status" if allowed else 403)
    assert handshake(guarded, headers, "read_only=auto") == ("read_only" if allowed else 403)


@pytest.mark.parametrize("query", ["read_only=false&read_only=true", "read_only=auto"])
def test_a_reader_s_stream_takes_no_input(guarded, untouched, query):
    headers = guarded.headers | {"X-May": "read"}
    url = f"ws{guarded.url.removeprefix('http')}pty/api/terminals/t/stream?{query}"
    with connect(url, additional_headers=headers, **PATIENT) as socket:
        socket.send(b"exit\r")
        messages = (json.loads(frame) for frame in socket if isinstance(frame, str))
        assert next(each for each in messages if each["type"] == "error")["code"] == "forbidden"


async def test_mcp_authorizes_each_tool_and_resource(guarded, untouched, monkeypatch):
    async with over_http(guarded) as model:
        for name, operation in OPERATIONS.items():
            if operation.for_agents:
                refusal = await model.refused(name, misspelt=1)
                assert refusal.startswith("invalid" if operation.effect == "read" else "forbidden")
        await model.session.read_resource("pty://terminals/t/screen")
    monkeypatch.setitem(guarded.headers, "X-May", "execute")
    async with over_http(guarded) as model:
        for request in (
            model.session.list_resources,
            lambda: model.session.read_resource("pty://terminals/t/screen"),
            lambda: model.session.get_prompt("explain_failure"),
        ):
            with pytest.raises(MCPError, match="forbidden"):
                await request()


async def test_an_agent_s_terminal_lacks_the_server_s_tokens(guarded, client, monkeypatch):
    monkeypatch.setitem(guarded.headers, "X-May", "execute")
    command = 'echo "$JUPYTERHUB_API_TOKEN|$LINK|$OWN_TOKEN"'
    async with over_http(guarded) as model:
        assert (await model("run_command", command=command)).endswith("\n||kept\n")
    url, body = f"{guarded.url}pty/api/terminals/script/run", {"command": command, "timeout": 60}
    reply = httpx2.post(url, json=body, headers=guarded.headers, timeout=60)
    assert reply.json()["output"] == f"hub-1|?token={guarded.token}|kept\n"


def test_a_short_token_takes_no_innocent_variable_with_it():
    kept = {"HOME": "/home/jupyter", "JUPYTER_PATH": "/opt/jupyter"}
    secret = {"A": "jupyter", "B": "http://a/?token=jupyter", "JPY_API_TOKEN": "x", "C": "x"}
    assert without_tokens(kept | secret, "jupyter") == kept


def test_with_terminals_disabled_nothing_is_served(own_host, tmp_path):
    with JupyterServer(tmp_path, "--ServerApp.terminals_enabled=False", app="jupyterlab") as off:
        assert {reply.status_code for reply in walk(off, off.headers).values()} <= {403, 404}
        assert handshake(off, off.headers) == 404
        page = httpx2.get(f"{off.url}lab", headers=off.headers, timeout=60)
        assert '"ptyEnabled": false' in page.text
        assert off.log().count("jupyter-pty is off") == 1
        assert "serves MCP" not in off.log()
    assert not own_host.exists()
