"""Behind a connection, a far keeper holds the terminal, and nothing is lost with the connection."""

import os
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import restart_host
from tests.support.counters import Counter, numbers
from tests.support.far import actions, back, commands_of_jobs, cut_off, far_keeper, room_of
from tests.support.hosts import eventually, in_the_host, is_gone
from tests.support.shells import Gate, in_shells

TYPIST = """
import os, sys, threading, time, tty
tty.setcbreak(0)
def count():
    for n in range(10**9):
        os.write(1, b"<%d>\\n" % n)
        time.sleep(0.001)
threading.Thread(target=count, daemon=True).start()
with open("typed", "wb", 0) as typed:
    while (key := os.read(0, 1)) != b"q":
        typed.write(key)
os._exit(7)
"""


@pytest.fixture(autouse=True)
def sshd_comes_back(sshd):
    yield
    sshd.is_down = False


@in_shells("ssh")
def test_a_job_runs_on_while_sshd_is_down(shell, client, sshd, tmp_path):
    project, name = tmp_path / "project", shell.name
    gate = Gate(project)
    client.add_watch("meanwhile", name)
    shell.run("export K=7; V=8")
    job = shell.run(
        f"{gate.command}; echo meanwhile; touch said; {gate.command}; (exit 3)", timeout=0
    )
    assert (shell.status().durable, shell.status().connected) == (True, True)
    sshd.is_down, before = True, time.time()
    os.kill(shell.status().pid, signal.SIGKILL)
    eventually(lambda: not shell.status().connected)
    gate.open()
    eventually((project / "said").exists)
    printed = time.time()

    status, outcome = shell.status(), shell.wait(timeout=0)
    assert (status.state, status.busy, outcome.state) == ("running", True, "running")
    assert before - 6 < status.disconnected_since < printed
    assert "Cut off from the sandbox 'box' since" in status.condition == outcome.condition
    assert "export K=7" in shell.transcript()
    for attempt in (
        lambda: shell.send("x"),
        lambda: shell.run("true"),
        lambda: client.send_signal("INT", name),
    ):
        with pytest.raises(PtyError, match=r"Nothing was sent.*Cut off"):
            attempt()

    back(client, sshd, name)
    gate.open()
    done = shell.wait(command_id=job.command_id)
    assert (done.output, done.exit_code, done.condition) == ("meanwhile\n", 3, None)
    assert shell.result("echo $K $V") == ("7 8\n", 0)
    assert len(eventually(lambda: client.list_events(name, kind="watch"))) == 1
    hit = client.search_output("^meanwhile$", terminal=name, regex=True)[0]
    assert before - 1 < hit.time < printed + 1
    assert actions(client, name) == ["created", "disconnected", "reconnected"]


@in_shells("ssh")
def test_a_hundred_cuts_lose_no_line_and_repeat_no_key(shell, client, sshd, tmp_path):
    (tmp_path / "project/typist.py").write_text(TYPIST)
    job = shell.run(f"{sys.executable} -S typist.py", timeout=0)
    shell.wait("<0>")
    chance, sent = random.Random(1), ""

    def press(key):
        with suppress(PtyError):  # Refused, so it must not arrive.
            return shell.send(key, enter=False, timeout=0, max_chars=100) and key
        return ""

    for _ in range(100):
        logins = sshd.logins
        for _ in range(chance.randrange(4)):
            sent += press(chance.choice("abcdefgh"))
        sshd.cut()
        sent += press(chance.choice("abcdefgh"))
        eventually(lambda: sshd.logins > logins)  # noqa: B023
        if chance.random() < 0.8:  # The rest of the cuts fall into the reconnecting.
            eventually(lambda: press("z"))
            sent += "z"
    eventually(lambda: press("q"))
    done = shell.wait(command_id=job.command_id, until="finished", max_chars=10**7)
    counted = numbers(done.output)
    assert (done.exit_code, counted) == (7, list(range(done.output.count("\n"))))
    assert (tmp_path / "project/typed").read_text() == sent


@in_shells("ssh")
def test_terminals_share_a_connection_and_all_works_as_here(shell, client, sshd):
    logins, keeper = sshd.logins, far_keeper(client, shell.name)
    client.create_terminal("other", sandbox="box", record=False)
    assert (far_keeper(client, "other"), sshd.logins) == (keeper, logins)
    assert not keeper.net_connections("inet")
    room = room_of(keeper)
    assert room.stat().st_mode & 0o077 == 0

    shell.run("trap 'echo got; exit 9' USR1; cd /usr; (trap '' HUP; exec sleep 777) &")
    shell.run(
        "cd /etc; sh -c 'trap \"exit 9\" USR1; echo up; while :; do sleep .1; done'", timeout=0
    )
    shell.wait("up")
    assert shell.status().cwd == "/etc"
    client.send_signal("USR1", shell.name)
    assert shell.wait(until="finished").exit_code == 9
    eventually(lambda: commands_of_jobs(client, shell.name) == ["sleep 777"])
    (job,) = client.list_jobs(shell.name, ended=0)
    client.kill_terminal(shell.name)
    assert (job.command, is_gone(job.pid)) == ("sleep 777", True)
    client.kill_terminal("other")
    eventually(lambda: is_gone(keeper.pid) and not room.exists())


@in_shells("ssh")
def test_stray_text_on_the_connection_costs_no_line_and_no_login(shell, client, sshd, tmp_path):
    counter = Counter(client, tmp_path / "project", shell.name)
    counter.command = f"{sys.executable} -S count.py"
    logins, tty = sshd.logins, psutil.Process(shell.status().pid).terminal()
    counter.start()
    with open(os.open(tty, os.O_WRONLY | os.O_NOCTTY), "wb", 0) as noise:
        noise.write(b"channel 3: open failed: connect failed\r\n")
    eventually(lambda: "reconnected" in actions(client, shell.name))
    counter.check()
    assert sshd.logins == logins


@in_shells("ssh")
def test_a_far_reboot_loses_the_terminal_and_keeps_its_history(shell, client, sshd):
    keeper = far_keeper(client, shell.name)
    room = room_of(keeper)
    job = shell.run("cd /usr; echo before; read x")
    cut_off(client, sshd, shell.name)
    for process in (keeper, *keeper.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):  # The shell may end by itself, with its keeper.
            process.kill()
    os.rename(room, room.with_name("wiped"))
    sshd.is_down = False
    outcome = shell.wait(command_id=job.command_id, until="finished")
    assert (outcome.state, outcome.output, shell.status().state) == ("lost", "before\n", "lost")
    assert "far machine was restarted" in outcome.condition
    again = shell.run("echo $WHERE")
    assert (again.output, "since the far machine" in again.notice) == ("far\n", True)


@in_shells("ssh")
def test_what_is_closed_while_cut_off_ends_once_it_can_be_reached(shell, client, sshd):
    keeper = far_keeper(client, shell.name)
    shell.run("sleep 777 &")
    job = client.list_jobs(shell.name, ended=0)[0].pid
    sshd.is_down, login = True, shell.status().pid
    os.kill(login, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(client.delete_terminal, shell.name)
        assert not wait([deleting], 0.2).done  # The host has yet to notice.
        os.kill(login, signal.SIGKILL)
        deleting.result()
    assert not is_gone(job)
    sshd.is_down = False
    eventually(lambda: is_gone(job) and is_gone(keeper.pid))
    assert not list(client.list_terminals())


@in_shells("ssh")
def test_a_new_terminal_does_not_share_the_fate_of_a_dead_keeper(shell, client):
    keeper, login = far_keeper(client, shell.name), shell.status().pid
    room = room_of(keeper)
    os.kill(login, signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        pool.submit(client.create_terminal, "next", sandbox="box")
        try:
            eventually(lambda: len(list(client.list_terminals())) == 2)
            keeper.terminate()
            eventually(lambda: is_gone(keeper.pid))
            assert not room.exists()
        finally:
            os.kill(login, signal.SIGCONT)
    assert "its keeper was killed" in shell.status().condition
    assert client.terminal_status("next").state == "running"


SLOW_TO_RESUME = """
import asyncio
from jupyter_pty.host.output.recorder import Recorder
async def slowly(self, *screen, asyncio=asyncio, open=Recorder.open):
    await asyncio.sleep(0.3 * (bool(screen) and self._record.name == "counter"))
    await open(self, *screen)
Recorder.open = slowly
"""


def test_jobs_outlive_a_crash_and_a_reboot_on_our_side(own_host, home, sshd, tmp_path, monkeypatch):
    """Their keeper is reached for one of them before the other has been resumed."""
    in_the_host(monkeypatch, tmp_path, SLOW_TO_RESUME)
    with Client() as client:
        client.create_sandbox("box", "ssh", host=sshd.host, options=sshd.options())
        client.create_terminal("counter", sandbox="box", cwd=str(tmp_path))
        client.create_terminal("secret", sandbox="box", record=False)
        client.run_command("K=7", "secret")
        counter = Counter(client, tmp_path)
        counter.command = f"{sys.executable} -S count.py"
        counter.start()
        logins, host = sshd.logins, client.health_report().host_pid
        os.kill(host, signal.SIGKILL)
        eventually(lambda: is_gone(host))
        counter.goes_on()
        restart_host()
        counter.goes_on()
        assert sshd.logins == logins  # So no password would have been asked for again.

        health, login = client.health_report(), client.terminal_status("counter").pid
        for pid in (health.keeper_pid, health.host_pid, login):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        eventually(lambda: is_gone(health.host_pid) and is_gone(health.keeper_pid))
        counter.check()
        eventually(lambda: "secret" in [each.name for each in client.list_terminals()])
        assert not client.terminal_status("secret").record
        assert client.run_command("echo $K", "secret").output == "7\n"


def test_a_host_starts_though_a_sandbox_was_lost_with_the_history(
    own_host, home, sshd, tmp_path, monkeypatch
):
    """The local keeper still has its connection, and the record of its private terminal."""
    with Client() as client:
        client.create_sandbox("box", "ssh", host=sshd.host, options=sshd.options())
        client.create_terminal("secret", sandbox="box", record=False)
        keeper = far_keeper(client, "secret")
        try:
            remove = f"for each in glob.glob('{own_host}/history.db*'): os.remove(each)"
            in_the_host(monkeypatch, tmp_path, f"import glob\n{remove}")
            restart_host()
            assert "no longer known" in client.terminal_status("secret").condition
        finally:
            keeper.terminate()
