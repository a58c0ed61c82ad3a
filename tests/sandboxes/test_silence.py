"""A connection that has died without closing, as when a laptop wakes on another network."""

import os
import signal

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import stop_host
from tests.support.hosts import eventually, in_the_host, is_gone

IMPATIENT = """
from jupyter_pty.host.link.far import connection
from jupyter_pty.host.shell import driver
connection._PING_EVERY, driver._OFFER_TIMEOUT = 0.4, 1.0
"""


def test_a_command_waits_for_the_next_connection(own_host, home, sshd, tmp_path, monkeypatch):
    in_the_host(monkeypatch, tmp_path, IMPATIENT)
    with Client() as client:
        client.create_sandbox("box", "ssh", host=sshd.host, options=sshd.options())
        client.create_terminal("t", sandbox="box", shell="bash")
        client.run_command("K=7; sleep 777 &", "t")
        login = client.terminal_status("t").pid
        os.kill(login, signal.SIGSTOP)
        assert client.run_command("echo $((++K))", "t").output == "8\n"
        eventually(lambda: is_gone(login))

        sshd.is_down = True
        sshd.cut()
        eventually(lambda: not client.terminal_status("t").connected)
        with pytest.raises(PtyError, match="it is cut off"):
            stop_host()
        sshd.is_down = False
        eventually(lambda: client.terminal_status("t").connected)
