"""Commands through each interface, and jobs that outlive the host."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from websockets.sync.client import connect

from jupyter_pty import AsyncClient, Client
from jupyter_pty.client.control import host_status, restart_host, stop_host
from jupyter_pty.system.windows.wine import IS_WINE
from tests.support.hosts import eventually

FAILING = "print('one'); print('caf\\xe9'); raise SystemExit(3)"
GATED = """
import os, time
print("before", flush=True)
while not os.path.exists("go"):
    time.sleep(0.1)
print("the needle")
raise SystemExit(5)
"""


def test_the_command_line_gives_output_and_exit_code(client, pty, script):
    done = pty("run", script(FAILING))
    assert (done.stdout, done.returncode) == ("one\ncafé\n", 3), done.stderr
    (command,) = client.list_commands(cwd=".")
    assert (command.source, command.exit_code) == ("script", 3)
    assert "café" in pty("search", "caf").stdout


async def test_mcp_gives_output_and_exit_code_and_its_jobs_outlive_it(own_host, script, tmp_path):
    """The SDK ends a job object round the server, which no process may leave."""
    folder = {"JUPYTER_PTY_DIR": str(own_host)}
    server = StdioServerParameters(command="jupyter-pty", args=["mcp"], env=folder, cwd=tmp_path)
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        reply = await session.call_tool("run_command", {"command": script(FAILING)})
        await session.call_tool("run_command", {"command": script(GATED), "timeout": 0})
    assert reply.content[0].text.splitlines()[:3] == ["Exit 3 (command 1)", "one", "café"]
    (tmp_path / "go").touch()
    with Client() as client:
        job = client.list_commands()[0].id
        assert client.wait_for_output(command_id=job, until="finished", timeout=240).exit_code == 5


def test_a_job_survives_a_kill_and_a_restart_of_the_host(own_host, script, tmp_path):
    with Client() as client:
        started = client.run_command(script(GATED), until="before", timeout=240)
        first = client.health_report()
    host = psutil.Process(first.host_pid)
    host.kill()
    host.wait()
    with Client() as client:
        # The keeper brings it back, unless Wine hides its end: see tests/wine/faults.py.
        second = client.health_report() if IS_WINE else eventually(host_status)
        assert second.host_pid != first.host_pid
        assert restart_host().host_pid != second.host_pid
        (tmp_path / "go").touch()
        client.wait_for_output(command_id=started.command_id, until="finished", timeout=240)
        ended = client.read_output(command_id=started.command_id)
        assert ended.text.split() == ["before", "the", "needle"]
        assert client.list_commands()[0].exit_code == 5
        assert client.health_report().keeper_pid == first.keeper_pid
    keeper = psutil.Process(first.keeper_pid)
    assert stop_host()
    eventually(lambda: not keeper.is_running())
    with Client() as client:
        assert [hit.text for hit in client.search_output("needle")] == ["the needle"]


def test_a_damaged_history_is_set_aside(own_host):
    with Client() as client:
        client.list_terminals()
    stop_host()
    with open(own_host / "history.db", "r+b") as file:
        file.seek(100)
        file.write(b"\xff" * 8000)
    with Client() as client:
        assert "history-damaged-" in " ".join(client.health_report().problems)


def test_an_async_client_serves_one_loop_after_another(client):
    shared = AsyncClient()
    for _ in range(2):
        assert asyncio.run(shared.health_report()).host_pid == client.health_report().host_pid


def test_the_host_can_run_the_sender_of_notifications(client):
    added = client.add_notifier("json://127.0.0.1/never-called")
    client.remove_notifier(added.name)
    assert added.service == "JSON"


def test_a_client_s_configuration_is_merged_into_its_file(pty, tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    (file := tmp_path / "Claude/claude_desktop_config.json").parent.mkdir()
    file.write_text('{"theme": "日"}', "utf-8")
    assert pty("mcp-config", "claude-desktop", "--install").returncode == 0
    merged = json.loads(file.read_text("utf-8"))
    assert merged["theme"] == "日"
    assert merged["mcpServers"]["jupyter-pty"]["command"].lower().endswith("\\jupyter-pty.exe")


def test_a_magic_takes_a_windows_path(client, script, tmp_path):
    (tmp_path / "new").mkdir()
    command = script("import os; print(os.getcwd())").replace(" ", " ../")
    manager, kernel = start_new_kernel(startup_timeout=240)
    try:
        for cell in (
            "%load_ext jupyter_pty",
            f"outcome = %pty run --cwd {tmp_path}\\new {command}",
            f"assert outcome.output.strip() == {str(tmp_path / 'new')!r}, outcome.output",
            f"name = 'kept'\n%pty export --path {tmp_path}\\new\\{{name}}.cast",
        ):
            reply = kernel.execute_interactive(cell, output_hook=lambda _: None)["content"]
            assert reply["status"] == "ok", reply
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert (tmp_path / "new/kept.cast").exists()


@pytest.fixture
def server(client, monkeypatch):
    monkeypatch.setenv("SHELL", os.environ["COMSPEC"])  # Wine's PowerShell is empty.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=secret"]
    options.append("--ServerApp.jpserver_extensions=jupyter_server_terminals=True")
    url = f"http://127.0.0.1:{port}"

    def answers():
        assert process.poll() is None
        try:
            return httpx2.get(f"{url}/api", trust_env=False).is_success
        except httpx2.TransportError:
            return False

    with subprocess.Popen([sys.executable, "-m", "jupyter_server", *options]) as process:
        try:
            eventually(answers)
            yield url
        finally:
            process.kill()


def test_a_server_runs_commands_and_keeps_its_stock_terminals_in_the_host(
    server, client, script, tmp_path
):
    with Client(server, "secret") as remote:
        outcome = remote.run_command(script(FAILING), timeout=240)
    assert (outcome.output.split(), outcome.exit_code) == (["one", "café"], 3)
    made = httpx2.post(f"{server}/api/terminals?token=secret", trust_env=False, timeout=240).json()
    address = f"ws{server[4:]}/terminals/websocket/{made['name']}?token=secret"
    with connect(address, proxy=None, open_timeout=240) as tab:
        tab.send(json.dumps(["stdin", script("print(6 * 7070)") + "\r"]))
        shown = ""
        while "42420" not in shown:
            shown += str(json.loads(tab.recv())[1])
    assert [Path(each.cwd) for each in client.list_terminals()] == [tmp_path] * 2
