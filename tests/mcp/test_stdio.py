"""`jupyter pty mcp`, read as raw lines so that anything but protocol on stdout fails."""

import json
import os
import signal
import subprocess
import sys

from jupyter_pty import Client
from jupyter_pty.models.names import name_for_path

HELLO = {
    "protocolVersion": "2024-11-05",
    "capabilities": {},
    "clientInfo": {"name": "by-hand", "version": "1"},
}


def run_on_stdio(command, *options, cwd=None, **variables):
    """The reply to `run_command`, from a server that then exits because its input has ended."""
    messages = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "run_command", "arguments": {"command": command}},
        },
    ]
    with subprocess.Popen(
        ["jupyter-pty", "mcp", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=cwd,
        env=os.environ | variables,
        text=True,
    ) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                reply = json.loads(server.stdout.readline())
                assert reply["id"] == message["id"]
        assert (server.communicate(timeout=60)[0], server.returncode) == ("", 0)
    return reply["result"]["content"][0]["text"]


def ran(client):
    return [(each.terminal, each.source, each.client) for each in client.list_commands()]


def test_it_starts_the_local_host_and_needs_no_jupyter(own_host, tmp_path):
    reply = run_on_stdio("pwd")
    assert reply.endswith(f"\n{tmp_path}\n")
    with Client() as client:
        assert ran(client) == [(name_for_path(str(tmp_path)), "agent", "by-hand")]


def test_it_reaches_a_project_on_a_jupyter_server(jupyter, client, tmp_path):
    project = jupyter.root / "stdio"
    project.mkdir()
    options = ("--url", f"{jupyter.url}pty/mcp", "--project", "stdio", "--client", "named")
    elsewhere = str(tmp_path / "no-host")
    reply = run_on_stdio(
        "pwd", *options, JUPYTER_PTY_TOKEN=jupyter.token, JUPYTER_PTY_DIR=elsewhere
    )
    assert reply.endswith(f"\n{project}\n")
    assert ran(client) == [(name_for_path(str(project)), "agent", "named")]
    assert not os.path.exists(elsewhere)


def test_neither_the_root_folder_nor_uvx_s_environment_reaches_the_terminal(client):
    ours = os.path.dirname(sys.executable)
    path = f"{ours}:/usr/bin:/bin"
    reply = run_on_stdio("pwd; echo $PATH", cwd="/", UV="uv", VIRTUAL_ENV="", PATH=path)
    assert reply.splitlines()[1:] == [os.environ["HOME"], f"/usr/bin:/bin:{ours}"]


def test_ctrl_c_ends_it_while_its_input_is_open():
    pipe = subprocess.PIPE
    with subprocess.Popen(["jupyter-pty", "mcp"], stdin=pipe, stdout=pipe, text=True) as server:
        hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
        print(json.dumps(hello), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT


def test_the_sdk_loads_in_part_and_leaves_no_variable(client, pytestconfig):
    assert "[]" in run_on_stdio("echo [$PYDANTIC_DISABLE_PLUGINS]")
    program = (
        "import sys; from jupyter_pty.mcp.loading import load_stdio; load_stdio()\n"
        "print(*sys.modules); from mcp import ClientSession; from mcp.server import Server"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert pytestconfig.getoption("mcp1") or {"mcp.client", "httpx2"}.isdisjoint(loaded)
