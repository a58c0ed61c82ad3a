"""A running command keeps the server from its idle shutdown, and a prompt does not."""

import os
from datetime import UTC, datetime, timedelta

import httpx2

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host
from tests.server.calls import parsed, soon
from tests.support.hosts import eventually, is_gone
from tests.support.jupyter import JupyterServer

# Jupyter looks once a minute. This looks ten times a second, from when the test says so.
CONFIG = """
import os
from jupyter_server.serverapp import ServerApp
from tornado.ioloop import PeriodicCallback

def look_often(server):
    PeriodicCallback(lambda: os.path.exists("look") and server.shutdown_no_activity(), 100).start()

ServerApp.init_shutdown_no_activity = look_often
c.ServerApp.shutdown_no_activity_timeout = 1
c.TerminalManager.cull_inactive_timeout = 1000
c.TerminalManager.cull_interval = 1
"""


def last_activity(server):
    url = f"{server.url}api/status"
    reply = httpx2.get(url, headers=server.headers, trust_env=False, timeout=60)
    return datetime.fromisoformat(reply.json()["last_activity"])


def stays_active(server, seconds):
    later = datetime.now(UTC) + timedelta(seconds=seconds)
    return eventually(lambda: last_activity(server) > later)


def test_only_commands_count(own_host, tmp_path, monkeypatch):
    (tmp_path / "config.py").write_text(CONFIG)
    monkeypatch.setenv("JUPYTER_PTY_IDLE_EXIT", "3")
    with Client() as client:
        client.run_command("sleep 600", "earlier", timeout=0)
        with JupyterServer(tmp_path, "--config=config.py") as server:
            assert stays_active(server, 0)

            # The server listens to the host, and that does not keep it from exiting.
            host = client.health_report().host_pid
            client.kill_terminal("earlier")
            client.close()
            eventually(lambda: is_gone(host))
            assert not stop_host()

            monkeypatch.delenv("JUPYTER_PTY_IDLE_EXIT")
            client.create_terminal("no hooks", shell="env sh")
            before = datetime.now(UTC)
            eventually(
                lambda: client.run_command("true", "later") and last_activity(server) > before
            )

            client.run_command("sleep 600", "later", timeout=0)
            assert stays_active(server, 0)
            (tmp_path / "look").touch()
            assert stays_active(server, 3)

            client.send_signal("INT", terminal="later")
            assert server.process.wait(60) == os.EX_OK
            assert "shutting down" in server.log()
            assert "Traceback" not in server.log()
        assert [each.name for each in client.list_terminals(state="running")] == [
            "no hooks",
            "later",
        ]


async def test_a_job_in_the_background_counts_while_it_works(client, fetch):
    async def seen():
        return datetime.fromisoformat(parsed(await fetch("GET", "api/status"))["last_activity"])

    async def stays_active():
        return await seen() > later

    async def rests():
        return datetime.now(UTC) - await seen() > timedelta(seconds=2.5)

    # It outlives its parent, so that it is the terminal's only by its session.
    client.run_command("(sh -c 'until [ -e done ]; do sleep 0.01; done; exec sleep 600' &)", "t")
    later = datetime.now(UTC) + timedelta(seconds=3)
    await soon(stays_active)
    client.run_command("touch done", "t")
    await soon(rests)
