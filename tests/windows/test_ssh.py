"""Jobs on a Linux machine. `TEST_SSH` gives its `host`, ssh's `options` and a `passphrase`."""

import json
import os

import psutil
import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import host_status
from tests.support.hosts import eventually

SLOW = 240


@pytest.mark.skipif("TEST_SSH" not in os.environ, reason="TEST_SSH names no Linux machine")
def test_a_far_job_outlasts_its_connection_and_the_host(own_host):
    far = json.loads(os.environ["TEST_SSH"])
    with Client() as client:
        client.create_sandbox("box", host=far["host"], options=far["options"])
        client.create_terminal("t", sandbox="box")
        assert client.wait_for_output(terminal="t", until="waiting_input", timeout=SLOW).password
        client.send_input(far["passphrase"], "t", timeout=0)
        eventually(lambda: client.terminal_status("t").cwd.startswith("/"))
        flood = client.run_command(
            "uname; seq 30000; echo 日本", "t", timeout=SLOW, max_chars=10**6
        )
        assert flood.output.split() == ["Linux", *map(str, range(1, 30001)), "日本"]
        assert far["passphrase"] not in client.read_output("t", raw=True).text

        job = client.run_command("sh -c 'echo $((6 * 7)); exec sleep 999'", "t", until="42")
        login, host = client.terminal_status("t").pid, client.health_report().host_pid
        psutil.Process(host).kill()
        eventually(lambda: (now := host_status()) and now.host_pid != host)
        assert eventually(lambda: client.terminal_status("t").pid) == login
        psutil.Process(login).kill()
        eventually(lambda: client.terminal_status("t").pid not in (None, login))
        client.send_signal("USR1", "t")
        ended = client.wait_for_output(command_id=job.command_id, until="finished", timeout=SLOW)
        assert ended.exit_code == 138
        client.delete_terminal("t")
