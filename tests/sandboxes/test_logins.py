"""Logging in to a far machine: its questions, how often it is done, and odd places to land."""

import os
import shlex
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import restart_host
from jupyter_pty.ops.spelling import as_subcommand
from tests.conftest import make_home
from tests.support import needs
from tests.support.far import actions, back, commands_of_jobs, cut_off, far_keeper
from tests.support.hosts import eventually, in_the_host, is_gone
from tests.support.shells import Shell
from tests.support.sshd import PASSPHRASE, Sshd


@pytest.fixture(autouse=True)
def sshd_comes_back(sshd):
    yield
    sshd.is_down = False


@pytest.fixture
def own_sshd(tmp_path):
    """One whose logins first run some shell text."""
    servers = []

    def make(first, settings=""):
        folder = tmp_path / "d"
        (folder / "home").mkdir(parents=True)
        (folder / "first").write_text(f'{first}\nexec sh -c "$SSH_ORIGINAL_COMMAND"\n')
        settings += f"\nForceCommand exec sh {folder}/first"
        servers.append(Sshd(folder, make_home(folder / "home"), settings))
        return servers[-1]

    yield make
    for server in servers:
        server.close()


def test_a_question_on_reconnecting_is_asked_of_a_person_once(client, make_sandbox, sshd):
    make_sandbox("ssh", options=sshd.options(key="locked"))
    client.create_terminal("t", sandbox="box")
    logins = sshd.logins
    client.send_input(PASSPHRASE, "t", timeout=0)
    client.create_terminal("next", sandbox="box")
    assert sshd.logins == logins
    client.delete_terminal("next")
    client.run_command("K=7", "t")
    sshd.cut()
    eventually(lambda: client.terminal_status("t").needs_login)
    assert [*map(as_subcommand, client.terminal_status("t").steps)] == ["jupyter pty reconnect box"]

    asking = client.reconnect_sandbox("box").terminal
    assert client.wait_for_output(terminal=asking).password
    client.send_input(PASSPHRASE, asking, timeout=0)
    eventually(lambda: client.terminal_status("t").connected)
    assert client.run_command("echo $K", "t").output == "7\n"
    assert actions(client, "t") == ["created", "disconnected", "login_needed", "reconnected"]
    assert (sshd.logins, client.reconnect_sandbox("box").terminal) == (logins + 2, None)
    eventually(lambda: [each.name for each in client.list_terminals()] == ["t"])


def test_a_login_s_question_outlives_the_host(own_host, home, sshd):
    with Client() as client:
        client.create_sandbox("box", "ssh", host=sshd.host, options=sshd.options(key="locked"))
        client.create_terminal("t", sandbox="box", env={"MY_TOKEN": "s3cret"})
        restart_host()
        assert client.wait_for_output(terminal="t").password
        client.send_input(PASSPHRASE, "t", timeout=0)
        done = client.run_command("echo $WHERE $MY_TOKEN", "t")
        assert (done.output, done.notice) == ("far s3cret\n", None)
        assert actions(client, "t") == ["created"]


CRASH_BEFORE_THE_SCRIPT = """
from jupyter_pty.host.terminal.entry import Entry
async def crash_once(self, script, os=os, send=Entry._send):
    if not os.path.exists({mark!r}):
        await self._services.commit()
        os.mkdir({mark!r})
        os._exit(1)
    await send(self, script)
Entry._send = crash_once
"""


def test_the_next_host_sends_the_script_that_a_stub_waits_for(
    own_host, home, sshd, tmp_path, monkeypatch
):
    in_the_host(monkeypatch, tmp_path, CRASH_BEFORE_THE_SCRIPT.format(mark=f"{tmp_path}/crashed"))
    with Client() as client:
        client.create_sandbox("box", "ssh", host=sshd.host, options=sshd.options())
        with pytest.raises(PtyError):
            client.create_terminal("t", sandbox="box", env={"K": "7"})
        done = client.run_command("echo $WHERE $K", "t")
        assert (done.output, done.notice) == ("far 7\n", None)


def test_logins_are_few(client, make_sandbox, sshd):
    """Terminals that start together share one, and a connection that never lasts backs off."""
    make_sandbox("ssh")
    logins = sshd.logins
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: client.create_terminal(name, sandbox="box"), "abc"))
    assert sshd.logins == logins + 1
    for cuts in range(1, 6):
        cut_at = time.monotonic()
        sshd.cut()
        eventually(lambda: sshd.logins > logins + cuts)  # noqa: B023
        delay = time.monotonic() - cut_at
        eventually(lambda: client.terminal_status("c").connected)
    assert delay > 0.5


@pytest.mark.parametrize("login_shell", ["fish", "tcsh"])
def test_an_odd_login_with_the_oldest_python(client, make_sandbox, own_sshd, tmp_path, login_shell):
    """It has a banner, an rc file that prints, another kind of shell and no UTF-8 locale."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(os.path.realpath(needs.program("oldest-python")))
    (tmp_path / "banner").write_text("Authorised users only\n")
    (tmp_path / "é").mkdir()
    server = own_sshd(
        f"printf 'Your quota is nearly used up'; export LC_ALL=C PATH={tmp_path}/bin:$PATH\n"
        f'export SHELL={needs.program(login_shell)}; exec $SHELL -c "$SSH_ORIGINAL_COMMAND"',
        f"Banner {tmp_path}/banner",
    )
    make_sandbox("ssh", host=server.host, options=server.options())
    shell = Shell(client, "bash")
    shell.start(sandbox="box", cwd=f"{tmp_path}/é", env={"LC_ALL": "C.UTF-8"})
    keeper = far_keeper(client, shell.name)
    assert keeper.exe().endswith("python3.6")
    asked = shell.run("read -p 'Name? ' n; echo hi $n")
    assert (asked.state, asked.cwd) == ("waiting_input", f"{tmp_path}/é")
    cut_off(client, server, shell.name)
    back(client, server, shell.name)
    assert shell.send("Zoë", timeout=60).output.endswith("hi Zoë\n")
    shell.run("sleep 777 &")
    eventually(lambda: commands_of_jobs(client, shell.name) == ["sleep 777"])
    client.kill_terminal(shell.name)
    eventually(lambda: is_gone(keeper.pid))


def needs_root():
    if os.geteuid() != 0 or os.environ.get("CI") != "true":
        pytest.skip("it needs root, which the tests use only under CI=true")


def test_a_full_far_disk_stops_no_terminal(client, make_sandbox, own_sshd, tmp_path):
    needs_root()
    (tmp_path / "f").mkdir()
    fill = f"mount -t tmpfs -o size=4k none {tmp_path}/f && head -c 4k /dev/zero >{tmp_path}/f/x"
    then = f'{fill} && TMPDIR={tmp_path}/f HOME={tmp_path}/f exec sh -c "$SSH_ORIGINAL_COMMAND"'
    server = own_sshd(f"exec unshare --mount sh -c {shlex.quote(then)}")
    make_sandbox("ssh", host=server.host, options=server.options())
    client.create_terminal("t", sandbox="box", shell="bash")
    keeper = far_keeper(client, "t")
    assert client.run_command('echo x >"$TMPDIR/y"', "t").exit_code == 1
    cut_off(client, server, "t")
    back(client, server, "t")
    assert client.run_command("echo on", "t").output == "on\n"
    client.kill_terminal("t")
    eventually(lambda: is_gone(keeper.pid))


@pytest.mark.parametrize("can_hop", [True, False])
def test_a_login_that_lands_on_another_machine(client, make_sandbox, own_sshd, tmp_path, can_hop):
    """Two machines share a home folder. Each has its own name, and its own temporary folder."""
    needs_root()
    (tmp_path / "bin").mkdir()
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    land = tmp_path / "land"
    land.write_text(
        f"exec unshare --uts --mount sh -c 'hostname $0; mount --bind {tmp_path}/$0 /dev/shm; "
        f'TMPDIR=/dev/shm PATH={tmp_path}/bin:$PATH exec sh -c "$1"\' "$@"'
    )
    hop = f'shift $(($# - 2)); exec sh {land} "$@"' if can_hop else "echo No route; exit 255"
    (tmp_path / "bin/ssh").write_text(f"#!/bin/sh\n{hop}\n")
    (tmp_path / "bin/ssh").chmod(0o755)
    (tmp_path / "next").write_text("one")
    server = own_sshd(f'exec sh {land} $(cat {tmp_path}/next) "$SSH_ORIGINAL_COMMAND"')
    make_sandbox("ssh", host=server.host, options=server.options())
    client.create_terminal("t", sandbox="box", shell="bash")
    keeper = far_keeper(client, "t")
    (tmp_path / "next").write_text("two")
    cut_off(client, server, "t")
    server.is_down = False
    if not can_hop:
        reason = "landed on two, which cannot reach one: No route"
        eventually(lambda: reason in client.terminal_status("t").condition)
        (tmp_path / "next").write_text("one")
    back(client, server, "t")
    assert far_keeper(client, "t") == keeper
    client.kill_terminal("t")
    eventually(lambda: is_gone(keeper.pid))
