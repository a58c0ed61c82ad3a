"""A command that gets a new shell says so, and one that gets no shell says why."""

import json
import os
import resource
import subprocess
import sys

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.support import needs
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, add_to_rc, in_shells

NOT_KEPT = "Variables, functions and background jobs of the last one were not kept."


@in_shells(*ALL_SHELLS)
def test_the_command_after_an_exit_is_told_once(shell):
    assert shell.run("export K=7; exit 2").notice is None
    first = shell.run('echo "<$K>"', request_id="r")
    assert first.output == "<>\n"
    assert first.notice == f"This shell is new, since the last one exited with code 2. {NOT_KEPT}"
    assert shell.run('echo "<$K>"', request_id="r").notice.startswith(first.notice)
    assert shell.run("true").notice is None
    assert shell.transcript().count(f"[{first.notice}]\n") == 1


@in_shells("bash", "bash4.4", "zsh")
def test_an_idle_logout_is_named(shell):
    shell.run("export K=7; TMOUT=1")
    eventually(lambda: shell.status().state == "exited")
    assert "TMOUT" in shell.run("echo $K").notice


def test_each_caller_that_used_the_old_shell_is_told(shell, client):
    def run_as(name):
        with Client(caller=Caller.here("agent", name)) as other:
            return other.run_command("true", shell.name).notice

    run_as("earlier")
    client.restart_terminal(shell.name)
    assert "was restarted" in shell.send("true").notice
    assert ("was restarted" in run_as("earlier"), run_as("earlier")) == (True, None)
    assert run_as("newcomer") is None


@pytest.mark.parametrize(("how", "why"), [("kill", "was closed"), ("signal", "by signal 9")])
def test_a_shell_that_was_ended_from_outside(shell, client, how, why):
    shell.run("true")
    if how == "kill":
        client.kill_terminal(shell.name)
    else:
        psutil.Process(shell.status().pid).kill()
    eventually(lambda: shell.status().state == "exited")
    assert why in shell.run("true").notice


def cli(*words, before=""):
    """The command line, started by a shell that has run `before`."""
    argv = ["sh", "-c", f'{before} "$@"', "sh", sys.executable, "-m", "jupyter_pty", *words]
    return subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def test_the_command_line_says_it_beside_the_output(client):
    client.run_command("exit 2")
    done = cli("run", "echo hi")
    assert (done.stdout, done.stderr.count(NOT_KEPT)) == ("hi\n", 1)
    client.run_command("exit 2")
    assert NOT_KEPT in json.loads(cli("run", "--json", "echo hi").stdout)["notice"]


@in_shells(*MAIN_SHELLS)
def test_an_rc_file_that_starts_tmux(shell, home, tmp_path):
    tmux = f"{needs.program('tmux')} -S {tmp_path}/tmux"
    start = f"{tmux} new-session cat \\; set-option destroy-unattached on"
    # bash runs it as a child, and the others in the shell's place.
    add_to_rc(shell, home, shell.pick(f"exec {start}", bash=start))
    with pytest.raises(PtyError, match=r"not run.*starts tmux.*JUPYTER_PTY_TERMINAL"):
        shell.run("touch ran")
    assert (shell.status().busy, (tmp_path / "ran").exists()) == (False, False)


def test_a_command_that_has_not_begun_is_not_running(shell, home, gate):
    add_to_rc(shell, home, gate.command)
    waiting = shell.run("echo one", timeout=0)
    assert (waiting.state, waiting.is_under_way) == ("starting", True)
    gate.open()
    assert shell.wait(command_id=waiting.command_id).output == "one\n"


SETTINGS = "umask; nice; ulimit -Sn; ulimit -Hn; nproc"


@pytest.mark.linux
def test_a_terminal_has_its_creators_settings(own_host, home):
    cpu = min(os.sched_getaffinity(0))
    cli("list", before=f"umask 000; ulimit -Sn 256; taskset -c {cpu}")
    creator = "umask 077; ulimit -n 900; nice -n 3"
    expected = f"0077\n{os.nice(0) + 3}\n900\n900\n{len(os.sched_getaffinity(0))}\n"
    first = cli("run", "-t", "t", SETTINGS, before=creator)
    assert (first.stdout, first.stderr) == (expected, "")
    with Client() as client:
        client.restart_terminal("t")
        assert client.run_command(SETTINGS, "t").output == expected
        assert client.health_report().problems == []


@pytest.mark.linux
def test_what_cannot_be_raised_again_is_named(own_host, home):
    unprivileged = f"{needs.program('setpriv')} --bounding-set -sys_nice,-sys_resource"
    drop = unprivileged if os.geteuid() == 0 else ""
    cli("list", before=f"ulimit -n 256; {drop} nice -n 5")
    niceness, files = os.nice(0), resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    missing = f"niceness {niceness + 5}, not {niceness}; the limit NOFILE at most 256, not {files}"
    with Client() as client:
        assert missing in client.create_terminal("t").shortfall
        assert missing in client.run_command("true", "t").notice
        assert missing in client.health_report().problems[0]
