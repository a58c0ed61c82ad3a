"""What each permission allows over REST, MCP and the websocket, and what terminals inherit."""

import json
import re

import pytest
from mcp import MCPError
from tornado.httpclient import HTTPClientError

from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.server.callers import without_tokens
from tests.mcp.agents import over_http
from tests.server.calls import guarded, parsed, started_with

ROUTES = [
    *((each.method, "api" + re.sub(r"\{\w+\}", "t", each.route)) for each in OPERATIONS.values()),
    ("GET", "api/openapi.json"),
    ("GET", "api/terminals/t/stream"),
    ("GET", "api/events/stream"),
    ("GET", "api/terminals/t/commands/1/saved"),
    ("GET", "api/unknown"),
    ("POST", "mcp"),
]


STREAM = "pty/api/terminals/t/stream"


async def statuses(fetch, routes, headers=()):
    return {
        (method, route): (await fetch(method, f"pty/{route}", headers=headers)).code
        for method, route in routes
    }


async def greeting(connect, query="", headers=()):
    """The status with which the websocket is refused, or else its first message's type."""
    try:
        socket = await connect(STREAM, query, headers)
    except HTTPClientError as refusal:
        return refusal.code
    return json.loads(await socket.receive())["type"]


@pytest.fixture
def untouched(client):
    client.create_terminal("t")
    yield
    assert [(each.name, each.state) for each in client.list_terminals()] == [("t", "running")]


@guarded
@pytest.mark.parametrize("allowed", ["", "read", "read write"])
async def test_a_route_needs_the_permission_of_its_effect(untouched, fetch, connect, allowed):
    headers = {"X-May": allowed}
    effects = {
        (each.method, "api" + re.sub(r"\{\w+\}", "absent", each.route)): each.effect
        for each in OPERATIONS.values()
    }
    for route, status in (await statuses(fetch, effects, headers)).items():
        assert (status == 403) == (effects[route] not in allowed), route
    for query, first in {
        "": 403,
        "read_only=true&read_only=false": 403,
        "read_only=true": "status" if allowed else 403,
        "read_only=auto": "read_only" if allowed else 403,
    }.items():
        assert await greeting(connect, query, headers) == first, query


@guarded
@pytest.mark.parametrize("query", ["read_only=false&read_only=true", "read_only=auto"])
async def test_a_reader_s_stream_takes_no_input(untouched, connect, query):
    socket = await connect(STREAM, query, {"X-May": "read"})
    await socket.send(b"exit\r")
    assert (await socket.next_of("error"))["code"] == "forbidden"


@guarded
async def test_mcp_authorizes_each_tool_and_resource(untouched, served):
    async with over_http(served) as model:
        for name, operation in OPERATIONS.items():
            if operation.for_agents:
                refusal = await model.refused(name, misspelt=1)
                assert refusal.startswith("invalid" if operation.effect == "read" else "forbidden")
        await model.session.read_resource("pty://terminals/t/screen")
    served.headers["X-May"] = "execute"
    async with over_http(served) as model:
        for request in (
            model.session.list_resources,
            lambda: model.session.read_resource("pty://terminals/t/screen"),
            lambda: model.session.get_prompt("explain_failure"),
        ):
            with pytest.raises(MCPError, match="forbidden"):
                await request()


async def test_an_agent_s_terminal_lacks_the_server_s_tokens(client, served, fetch, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", "hub-1")
    monkeypatch.setenv("LINK", f"?token={served.token}")
    monkeypatch.setenv("OWN_TOKEN", "kept")
    command = 'echo "$JUPYTERHUB_API_TOKEN|$LINK|$OWN_TOKEN"'
    async with over_http(served) as model:
        assert (await model("run_command", command=command)).endswith("\n||kept\n")
    reply = await fetch("POST", "pty/api/terminals/script/run", {"command": command, "timeout": 60})
    assert parsed(reply)["output"] == f"hub-1|?token={served.token}|kept\n"


def test_a_short_token_takes_no_innocent_variable_with_it():
    kept = {"HOME": "/home/jupyter", "JUPYTER_PATH": "/opt/jupyter"}
    secret = {"A": "jupyter", "B": "http://a/?token=jupyter", "JPY_API_TOKEN": "x", "C": "x"}
    assert without_tokens(kept | secret, "jupyter") == kept


@started_with("--ServerApp.terminals_enabled=False")
async def test_with_terminals_disabled_nothing_is_served(
    own_host, capsys, fetch, connect, jp_web_app, caplog
):
    assert set((await statuses(fetch, ROUTES)).values()) <= {403, 404}
    assert await greeting(connect) == 404
    assert jp_web_app.settings["page_config_data"]["ptyEnabled"] is False
    # pytest-jupyter takes the log over only once the extensions are loaded.
    log = capsys.readouterr().err + " ".join(map(str, caplog.get_records("setup")))
    assert (log.count("jupyter-pty is off"), "serves MCP" in log) == (1, False)
    assert not own_host.exists()
