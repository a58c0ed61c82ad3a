"""`/api/terminals` answers as jupyter_server_terminals does, for terminals that are recorded."""

import os
from datetime import datetime

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.server.calls import guarded, handshake, parsed, soon
from tests.server.stock import Stock


@pytest.fixture
def stock(client, fetch, connect):
    return Stock(fetch, connect)


async def test_a_terminal_is_created_listed_fetched_and_deleted(stock):
    assert await stock.names() == []
    created = parsed(await stock.request("POST"))
    assert (created.keys(), created["name"]) == ({"name", "last_activity"}, "1")
    assert created["last_activity"].endswith("Z")
    names = [await stock.create(**body) for body in ({}, {"name": "mine"}, {"name": None})]
    assert names == ["2", "mine", "3"]
    assert parsed(await stock.request("GET", "mine"))["name"] == "mine"

    assert await stock.status("DELETE", "2") == 204
    assert await stock.names() == ["1", "mine", "3"]
    assert await stock.create() == "2"


async def test_a_name_in_use_gives_the_terminal_that_has_it(stock, client):
    assert await stock.create(name="mine") == await stock.create(name="mine") == "mine"
    assert len(client.list_terminals()) == 1


async def test_an_unknown_name_is_not_found(stock, client):
    client.create_terminal("named")
    for method in ("GET", "DELETE"):
        reply = await stock.request(method, "named")
        assert (reply.code, parsed(reply)["message"]) == (404, "Terminal not found: named")
    assert await handshake(stock.tab("named")) == 404


@pytest.mark.parametrize(
    "body", [[1], {"name": 1}, {"cwd": 1}, {"shell_command": ["no-such-shell"]}], ids=str
)
async def test_a_bad_request_starts_nothing(stock, body):
    assert await stock.status("POST", body=body) == 400
    assert await stock.names() == []


async def test_a_missing_folder_falls_back_to_the_server_s_own(stock, tmp_path, jp_root_dir):
    assert await stock.output_of("pwd", cwd=str(jp_root_dir)) == str(jp_root_dir)
    assert await stock.output_of("pwd", cwd=str(tmp_path / "nowhere")) == os.getcwd()


async def test_it_is_a_login_shell_that_knows_its_server(stock, home, jp_serverapp):
    (home / ".bash_profile").write_text("PROFILE=read\n")
    variables = "echo $PROFILE $JUPYTER_SERVER_ROOT $JUPYTER_SERVER_URL $TERM ${LC_ALL-unset}"
    assert (
        await stock.output_of(variables, extra_env={"HOME": str(home), "LC_ALL": None})
    ).split() == [
        *("read", jp_serverapp.root_dir, jp_serverapp.connection_url, "xterm-256color", "unset")
    ]


async def test_typing_moves_last_activity_even_without_an_echo(stock):
    async def last_activity():
        return datetime.fromisoformat(parsed(await stock.request("GET", "1"))["last_activity"])

    async def has_moved():
        return await last_activity() > before

    tab = await stock.tab(await stock.create())
    await tab.send("stdin", "stty -echo; echo quiet-$((1+1)); read\r")
    await tab.read_until("quiet-2\r\n")
    before = await last_activity()
    await tab.send("stdin", "x")
    tab.socket.close()
    await soon(has_moved)


async def test_an_agent_can_read_it_and_its_history_outlasts_it(stock, client):
    assert await stock.output_of("echo kept") == "kept"
    with Client(caller=Caller.here("agent")) as agent:
        assert "<<kept>>" in agent.read_output("terminal-1").text
        with pytest.raises(PtyError, match="only read"):
            agent.run_command("true", "terminal-1")
    await stock.request("DELETE", "1")
    assert client.terminal_status("terminal-1").state == "exited"
    assert "<<kept>>" in client.read_output("terminal-1").text


async def test_our_name_for_it_is_free_and_may_change(stock, client):
    client.create_terminal("terminal-1")
    await stock.create()
    client.configure_terminal("terminal-1-2", name="build")
    assert await stock.names() == ["1"]
    tab = await stock.tab("1")
    assert await tab.run("echo $JUPYTER_PTY_TERMINAL") == client.terminal_status("build").id


async def test_servers_that_share_a_host_see_only_their_own(stock, jupyter):
    other = Stock.of_process(jupyter)
    assert (await stock.create(), await stock.create(), await other.create()) == ("1", "2", "1")
    assert await other.names() == ["1"]
    await other.request("DELETE", "1")
    assert (await stock.names(), await other.names()) == (["1", "2"], [])


@guarded
@pytest.mark.parametrize(
    ("method", "name", "permission", "status"),
    [
        ("GET", None, "read", 200),
        ("GET", "1", "read", 200),
        ("POST", None, "write", 200),
        ("DELETE", "1", "write", 204),
        ("websocket", "1", "execute", 101),
    ],
)
async def test_each_route_needs_a_login_and_one_permission(
    client, fetch, connect, method, name, permission, status
):
    def status_with(**headers):
        stock = Stock(fetch, connect, **headers)
        return handshake(stock.tab(name)) if method == "websocket" else stock.status(method, name)

    await Stock(fetch, connect, **{"X-May": "write"}).create()
    others = " ".join({"read", "write", "execute"} - {permission})
    assert await status_with(**{"X-May": others}) == 403
    assert await status_with(**{"X-May": permission, "Authorization": "token wrong"}) == 403
    assert await status_with(**{"X-May": permission}) == status
