"""The takeover and the server: its settings, its stop, and a host that is not there."""

import os
import signal

import pytest
from jupyter_server_terminals.terminalmanager import TerminalManager
from tornado.httputil import HTTPServerRequest, RequestStartLine
from traitlets.config import Config

from jupyter_pty import Client
from jupyter_pty.client.control import host_status
from tests.server.calls import soon, started_with
from tests.server.stock import RESET, Stock
from tests.support.jupyter import JupyterServer

OURS, THEIRS, NOBODY = "jupyter_pty", "jupyter_server_terminals", "jupyter_server"


class OwnManager(TerminalManager):
    pass


@pytest.fixture
def load(jp_configurable_serverapp):
    def load(*argv, extensions=None, **config):
        # Theirs is named first, so that only Jupyter's sorting puts ours in front.
        config["ServerApp"] = {"jpserver_extensions": extensions or {THEIRS: True, OURS: True}}
        return jp_configurable_serverapp(
            Config(config), "/", list(argv), reraise_server_extension_failures=True
        )

    return load


def served_by(server):
    """The package whose handlers get the three routes."""
    packages = set()
    for path in ("/api/terminals", "/api/terminals/1", "/terminals/websocket/1"):
        request = HTTPServerRequest(start_line=RequestStartLine("GET", path, "HTTP/1.0"))
        packages.add(server.web_app.find_handler(request).handler_class.__module__.split(".")[0])
    (package,) = packages
    return package


async def test_our_routes_are_loaded_first(load):
    server = load()
    assert served_by(server) == OURS
    assert server.web_app.settings["terminals_available"] is True


@pytest.mark.parametrize(
    ("argv", "options", "package"),
    [
        (["--PtySettings.stock_terminals=False"], {}, THEIRS),
        ([], {"PtySettings": {"stock_terminals": False}}, THEIRS),
        ([], {"TerminalsExtensionApp": {"terminal_manager_class": OwnManager}}, THEIRS),
        (["--ServerApp.terminals_enabled=False"], {}, NOBODY),
        ([], {"extensions": {OURS: True, THEIRS: False}}, NOBODY),
        ([], {"extensions": {OURS: True}}, NOBODY),
    ],
    ids=["option", "config", "own manager", "no terminals", "disabled", "absent"],
)
async def test_what_turns_it_off(load, argv, options, package):
    assert served_by(load(*argv, **options)) == package


@pytest.mark.parametrize("value", ["false", "neither"])
async def test_a_variable_turns_it_off(load, monkeypatch, value):
    monkeypatch.setenv("JUPYTER_PTY_STOCK_TERMINALS", value)
    assert served_by(load()) == THEIRS


async def test_a_terminal_outlives_the_server_and_follows_its_settings(own_host, tmp_path):
    root = tmp_path / "root"
    (root / "inside").mkdir(parents=True)
    (tmp_path / "beside").mkdir()
    settings = tmp_path / "config.py"

    def set_shell(shell):
        settings.write_text(f"c.ServerApp.terminado_settings = {{'shell_command': {shell!r}}}")

    set_shell("env 'GIVEN=as text' sh")
    server = JupyterServer(root, f"--config={settings}")
    server.root = tmp_path  # It starts in another folder than it serves.
    with server, Client() as client:
        stock = Stock.of_process(server)
        assert (await stock.names(), await stock.status("GET", "1")) == ([], 404)
        assert not (own_host / "host.lock").exists()
        assert await stock.output_of("echo $GIVEN $PWD", cwd="inside") == f"as text {root}/inside"
        assert await stock.output_of("pwd", cwd="beside") == f"{tmp_path}/beside"
        assert client.web_url("terminal-1").url.startswith(f"{server.url}lab?pty=")

        server.process.terminate()
        assert server.process.wait(60) == 0
        assert list((own_host / "servers").iterdir()) == []

        set_shell(["env", "GIVEN=as a list", "sh"])
        server.start()
        assert await stock.names() == ["1", "2"]
        tab = await stock.tab("1")
        assert (await tab.read_until("<<as text")).startswith(RESET)
        tab.socket.close()
        assert await stock.output_of("echo $GIVEN") == "as a list"

        host = host_status().host_pid
        os.kill(host, signal.SIGSTOP)
        try:
            assert await stock.names() == ["1", "2", "3"]
        finally:
            os.kill(host, signal.SIGCONT)
        assert "Traceback" not in server.log()


@started_with("--TerminalManager.cull_inactive_timeout=3", "--TerminalManager.cull_interval=1")
async def test_only_silent_stock_terminals_are_culled(client, fetch, connect):
    async def is_culled():
        return await stock.status("GET", "silent") == 404

    client.create_terminal("named")
    stock = Stock(fetch, connect)
    talks = ["sh", "-c", "while sleep 0.1; do echo; done"]
    await stock.create(name="talking", shell_command=talks)
    await stock.create(name="silent")
    await soon(is_culled)
    assert {each.name: each.state for each in client.list_terminals()} == {
        "named": "running",
        "terminal-talking": "running",
        "terminal-silent": "exited",
    }


@pytest.fixture
def unusable_state(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("JUPYTER_PTY_DIR", str(tmp_path / "file/state"))


async def test_without_a_usable_state_folder_terminals_are_plain(
    unusable_state, fetch, connect, caplog
):
    stock = Stock(fetch, connect)
    assert await stock.output_of("echo ${JUPYTER_PTY_TERMINAL-plain}") == "plain"
    assert await stock.names() == ["plain1"]
    assert await stock.status("DELETE", "plain1") == 204
    at_start = [record.getMessage() for record in caplog.get_records("setup")]
    assert sum("cannot link to this server" in line for line in at_start) == 1
    assert "not recorded" in caplog.text
