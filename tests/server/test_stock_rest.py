"""`/api/terminals` answers as jupyter_server_terminals does, for terminals that are recorded."""

from datetime import datetime

import pytest
from websockets.exceptions import InvalidStatus

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.server.stock import Stock
from tests.support.hosts import eventually


@pytest.fixture
def stock(jupyter):
    return Stock(jupyter)


def test_a_terminal_is_created_listed_fetched_and_deleted(stock):
    assert stock.names() == []
    created = stock.request("POST").json()
    assert (created.keys(), created["name"]) == ({"name", "last_activity"}, "1")
    assert created["last_activity"].endswith("Z")
    assert (stock.create(), stock.create(name="mine"), stock.create(name=None)) == (
        "2",
        "mine",
        "3",
    )
    assert stock.request("GET", "mine").json()["name"] == "mine"

    assert stock.request("DELETE", "2").status_code == 204
    assert stock.names() == ["1", "mine", "3"]
    assert stock.create() == "2"


def test_a_name_in_use_gives_the_terminal_that_has_it(stock, client):
    assert stock.create(name="mine") == stock.create(name="mine") == "mine"
    assert len(client.list_terminals()) == 1


def test_an_unknown_name_is_not_found(stock, client):
    client.create_terminal("named")
    for method in ("GET", "DELETE"):
        reply = stock.request(method, "named")
        assert (reply.status_code, reply.json()["message"]) == (404, "Terminal not found: named")
    with pytest.raises(InvalidStatus, match="404"), stock.tab("named"):
        pass


@pytest.mark.parametrize(
    "body", [[1], {"name": 1}, {"cwd": 1}, {"shell_command": ["no-such-shell"]}], ids=str
)
def test_a_bad_request_starts_nothing(stock, body):
    assert stock.request("POST", json=body).status_code == 400
    assert stock.names() == []


def test_a_missing_folder_falls_back_to_the_server_s_own(stock, tmp_path):
    root = stock.server.root
    assert stock.output_of("pwd", cwd=str(tmp_path)) == str(tmp_path)
    assert stock.output_of("pwd", cwd=str(tmp_path / "nowhere")) == str(root)


def test_it_is_a_login_shell_that_knows_its_server(stock, home):
    (home / ".bash_profile").write_text("PROFILE=read\n")
    variables = "echo $PROFILE $JUPYTER_SERVER_ROOT $JUPYTER_SERVER_URL $TERM ${LC_ALL-unset}"
    assert stock.output_of(variables, extra_env={"HOME": str(home), "LC_ALL": None}).split() == [
        *("read", str(stock.server.root), stock.server.url, "xterm-256color", "unset")
    ]


def test_typing_moves_last_activity_even_without_an_echo(stock):
    def last_activity():
        return datetime.fromisoformat(stock.request("GET", "1").json()["last_activity"])

    with stock.tab(stock.create()) as tab:
        tab.send("stdin", "stty -echo; echo quiet-$((1+1)); read\r")
        tab.read_until("quiet-2\r\n")
        before = last_activity()
        tab.send("stdin", "x")
    eventually(lambda: last_activity() > before)


def test_an_agent_can_read_it_and_its_history_outlasts_it(stock, client):
    assert stock.output_of("echo kept") == "kept"
    with Client(caller=Caller.here("agent")) as agent:
        assert "<<kept>>" in agent.read_output("terminal-1").text
        with pytest.raises(PtyError, match="only read"):
            agent.run_command("true", "terminal-1")
    stock.request("DELETE", "1")
    assert client.terminal_status("terminal-1").state == "exited"
    assert "<<kept>>" in client.read_output("terminal-1").text


def test_our_name_for_it_is_free_and_may_change(stock, client):
    client.create_terminal("terminal-1")
    stock.create()
    client.configure_terminal("terminal-1-2", name="build")
    assert stock.names() == ["1"]
    with stock.tab("1") as tab:
        assert tab.run("echo $JUPYTER_PTY_TERMINAL") == client.terminal_status("build").id


def test_servers_that_share_a_host_see_only_their_own(stock, guarded):
    other = Stock(guarded, **{"X-May": "read write"})
    assert (stock.create(), stock.create(), other.create()) == ("1", "2", "1")
    assert other.names() == ["1"]
    other.request("DELETE", "1")
    assert (stock.names(), other.names()) == (["1", "2"], [])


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
def test_each_route_needs_a_login_and_one_permission(
    guarded, client, method, name, permission, status
):
    def status_with(**headers):
        stock = Stock(guarded, **headers)
        if method != "websocket":
            return stock.request(method, name).status_code
        try:
            with stock.tab(name):
                return 101
        except InvalidStatus as refusal:
            return refusal.response.status_code

    Stock(guarded, **{"X-May": "write"}).create()
    others = " ".join({"read", "write", "execute"} - {permission})
    assert status_with(**{"X-May": others}) == 403
    assert status_with(**{"X-May": permission, "Authorization": "token wrong"}) == 403
    assert status_with(**{"X-May": permission}) == status
