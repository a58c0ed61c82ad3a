"""What becomes of jobs, commands and output when the host dies."""

import os
import re
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from benchmarks.crashes import Soak
from jupyter_pty import Client
from jupyter_pty.client.control import host_status, restart_host
from tests.support import needs
from tests.support.counters import Counter, numbers
from tests.support.hosts import eventually, in_the_host, is_gone

# The host dies at the event or the mark that the file names, before or after it has acted on it.
DIE_AT = """
import os
from jupyter_pty.host.shell.driver import ShellDriver

def carry_out(self, event, carry_out=ShellDriver._carry_out):
    name = getattr(event, "kind", type(event).__name__)
    for when in ("before", "after"):
        if os.path.exists(ARMED) and open(ARMED).read() == f"{when} {name}":
            os.remove(ARMED)
            os.kill(os.getpid(), 9)
        if when == "before":
            carry_out(self, event)

ShellDriver._carry_out = carry_out
"""


@pytest.fixture
def client(own_host, home):
    with Client() as client:
        yield client


def kill_host(client):
    killed = client.health_report().host_pid
    os.kill(killed, signal.SIGKILL)
    eventually(lambda: is_gone(killed) and host_status())


def test_a_counter_runs_on_and_loses_no_line(client, tmp_path):
    counter = Counter(client, tmp_path, "t")
    client.run_command(r"printf '\033[?1049hfull'; read x", "screen")
    client.create_terminal("t")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.run_command, counter.command, "t", max_chars=10**7)
        for _ in range(3):
            counter.goes_on(100)
            kill_host(client)
        counter.stop()
        outcome = running.result()
    assert (outcome.exit_code, len(client.list_commands("t"))) == (7, 1)
    kept = numbers(outcome.output)
    assert kept == list(range(len(kept)))
    assert "gap" not in [event.action for event in client.list_events("t", kind="terminal")]
    screen = client.read_screen("screen")
    assert (screen.text.strip(), screen.alternate) == ("full", True)


def test_kills_at_random_moments_lose_and_repeat_nothing(client):
    soak = Soak(client, [os.path.basename(needs.program(name)) for name in ("zsh", "dash")])
    soak.run(kills=6, seed=1)
    assert soak.counts["kills"] == 6


@pytest.mark.parametrize(
    ("shell", "moments"),
    [
        ("bash", ["before Input", "before R", "after CommandWanted", "before D", "before B"]),
        ("zsh", ["before H", "after CommandWanted"]),
        ("fish", ["before R", "after CommandEnded"]),
        ("dash", ["before CommandBegan", "before D"]),
    ],
)
def test_a_command_runs_once_wherever_the_host_dies(client, tmp_path, monkeypatch, shell, moments):
    armed = tmp_path / "armed"
    in_the_host(monkeypatch, tmp_path, f"ARMED = {str(armed)!r}\n{DIE_AT}")
    client.create_terminal("t", shell=needs.program(shell))
    for number, moment in enumerate(moments):
        client.run_command("true", "t")
        client.add_checkpoint("at-the-prompt", "t")
        armed.write_text(moment)
        outcome = client.run_command(f"echo {number} | tee -a ran; sh -c 'exit 5'", "t")
        assert (moment, outcome.output, outcome.exit_code) == (moment, f"{number}\n", 5)
        eventually(lambda: not armed.exists())
    assert (tmp_path / "ran").read_text().split() == [*map(str, range(len(moments)))]
    assert "__pty" not in client.read_output("t", since=0).text


@pytest.mark.parametrize("how", [kill_host, lambda _: restart_host()], ids=["crash", "restart"])
def test_a_break_in_the_middle_of_a_frame_a_character_or_a_colour(client, gate, how):
    halves = [(r"loss 50%%\r", "loss 99%%"), (r"caf\303", r"\251"), (r"a \033[3", "1mred")]
    for number, (first, second) in enumerate(halves):
        client.run_command("true", f"t{number}")
        command = f"printf '{first}'; {gate.command}{number}; printf '{second}'"
        os.mkfifo(f"{gate.path}{number}")
        client.run_command(command, f"t{number}", timeout=0)
        eventually(lambda name=f"t{number}": client.wait_for_output(None, name, timeout=0).output)
    how(client)
    for number in range(len(halves)):
        Path(f"{gate.path}{number}").write_text("")
    outputs = [client.wait_for_output(terminal=f"t{n}").output for n in range(len(halves))]
    assert outputs == ["loss 99%", "café", "a red"]


def test_a_job_runs_on_while_no_host_is_up_and_keeps_its_times(client, tmp_path, gate):
    command = f"{gate.command}; seq 300000; touch done; (exit 4)"
    started = client.run_command(command, "t", timeout=0)
    host = client.health_report().host_pid
    os.kill(host, signal.SIGSTOP)
    try:
        gate.open()
        eventually((tmp_path / "done").exists)
    finally:
        killed_at = time.time()
        os.kill(host, signal.SIGKILL)
    eventually(lambda: is_gone(host))
    outcome = client.wait_for_output(command_id=started.command_id, max_chars=10**7)
    assert (outcome.output.split() == [*map(str, range(1, 300_001))], outcome.exit_code) == (
        True,
        4,
    )
    assert client.search_output("150000", terminal="t").matches[0].time < killed_at


@pytest.mark.linux
def test_a_query_is_answered_once(client, tmp_path, monkeypatch, gate):
    armed = tmp_path / "armed"
    fault = """
import os
from jupyter_pty.host.link.stream import KeeperStream

def write(self, data, *rest, write=KeeperStream.write):
    write(self, data, *rest)
    if os.path.exists(ARMED) and data.endswith(b"R"):
        os.remove(ARMED)
        os.kill(os.getpid(), 9)

KeeperStream.write = write
"""
    in_the_host(monkeypatch, tmp_path, f"ARMED = {str(armed)!r}\n{fault}")
    command = rf"stty -echo -icanon; {gate.command}; printf '\033[6n'; read -d . x; echo ${{x#?}}"
    started = client.run_command(command, "t", timeout=0)
    armed.touch()
    gate.open()
    eventually(lambda: not armed.exists())
    client.wait_for_output(terminal="t", until="waiting_input")
    client.send_input(".", "t", enter=False)
    assert re.fullmatch(r"\[\d+;1R\n", client.wait_for_output(command_id=started.command_id).output)


def test_a_waiting_change_arrives_though_the_host_dies_at_the_prompt(
    client, tmp_path, monkeypatch, gate
):
    armed = tmp_path / "armed"
    in_the_host(monkeypatch, tmp_path, f"ARMED = {str(armed)!r}\n{DIE_AT}")
    client.run_command(f"echo up; {gate.command}", "t", timeout=0)
    client.wait_for_output("up", "t")
    assert client.configure_terminal("t", set_env={"K": "7"}).pending
    armed.write_text("before B")
    gate.open()
    eventually(lambda: not armed.exists() and not client.terminal_status("t").pending)
    assert client.add_checkpoint("c", "t").env["K"] == "7"


def test_output_that_crashes_the_host_does_so_once(client, tmp_path, monkeypatch, gate):
    pytest.importorskip("pyghostty")
    monkeypatch.delenv("JUPYTER_PTY_ENGINE", raising=False)
    poison = """
import os, resource
from jupyter_pty.term.screen.ghostty_grid import GhosttyGrid

def write(self, output, write=GhosttyGrid.write):
    if b"poison-42" in output:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.abort()
    return write(self, output)

GhosttyGrid.write = write
"""
    in_the_host(monkeypatch, tmp_path, poison)
    first = client.health_report()
    command = "until [ -e stop ]; do echo poison-$((6*7)); sleep 0.01; done; echo end; (exit 3)"
    started = client.run_command(f"{gate.command}; {command}", "t", timeout=0)
    gate.open()
    client.wait_for_output("poison-42", "t")
    eventually(lambda: client.read_screen("t").text.count("poison-42") > 5)
    second = client.health_report()
    assert (first.engine, second.engine, "native code" in second.problems[0]) == (
        "ghostty",
        "pyte",
        True,
    )
    (tmp_path / "stop").touch()
    assert client.wait_for_output(command_id=started.command_id).exit_code == 3
    assert client.health_report().host_pid == second.host_pid


def test_a_private_job_outlives_the_host(client, own_host, gate, home):
    client.create_terminal("secret-name", record=False)
    client.run_command("K=xyzzy", "secret-name")
    restart_host()
    client.run_command(f"echo up; {gate.command}; echo $K; (exit 6)", "secret-name", timeout=0)
    client.wait_for_output("up", "secret-name")
    kill_host(client)
    assert "gap" not in [event.action for event in client.list_events("secret-name")]
    assert len(client.list_commands("secret-name")) == 2
    status = client.terminal_status("secret-name")
    assert (status.record, status.busy, status.command[:7]) == (False, True, "echo up")
    gate.open()
    outcome = client.wait_for_output(terminal="secret-name")
    assert (outcome.output, outcome.exit_code) == ("up\nxyzzy\n", 6)
    client.add_checkpoint("c", "secret-name")
    assert not client.restore_checkpoint("c", "secret-name").record
    client.send_input("echo typed-xyzzy; exit", "secret-name")
    client.wait_for_output(terminal="secret-name", until="exited")
    assert client.run_command("printenv HOME", "secret-name").output == f"{home}\n"
    for path in (*own_host.rglob("*"), *home.rglob("*")):
        data = path.read_bytes() if path.is_file() else b""
        assert b"xyzzy" not in data and b"secret-name" not in data, path


def test_a_job_outlives_a_history_that_is_set_aside(client, own_host, gate):
    client.run_command(f"echo up; {gate.command}; echo on", "t", timeout=0)
    client.wait_for_output("up", "t")
    health = client.health_report()
    os.kill(health.keeper_pid, signal.SIGSTOP)
    os.kill(health.host_pid, signal.SIGKILL)
    eventually(lambda: is_gone(health.host_pid))
    for path in own_host.glob("history.db*"):
        path.write_bytes(b"rubbish" * 1000)
    os.kill(health.keeper_pid, signal.SIGCONT)
    assert client.terminal_status("t").busy
    gate.open()
    assert client.wait_for_output(terminal="t").output.endswith("on\n")


def test_a_state_that_cannot_be_read_stops_neither_the_host_nor_its_job(client, own_host, gate):
    client.run_command("K=7", "other")
    client.run_command(f"echo up; {gate.command}; echo on; (exit 3)", "t", timeout=0)
    client.wait_for_output("up", "t")
    health = client.health_report()
    os.kill(health.keeper_pid, signal.SIGSTOP)
    try:
        os.kill(health.host_pid, signal.SIGKILL)
        eventually(lambda: is_gone(health.host_pid))
        with closing(sqlite3.connect(own_host / "history.db")) as db, db:
            db.execute(
                "UPDATE terminals SET record = json_set(record, '$.process.transcript', 'rubbish')"
                " WHERE json_extract(record, '$.name') = 't'"
            )
    finally:
        os.kill(health.keeper_pid, signal.SIGCONT)
    assert client.run_command("echo $K", "other").output == "7\n"
    gate.open()
    outcome = client.wait_for_output(terminal="t")
    assert (outcome.output, outcome.exit_code) == ("up\non\n", 3)
    assert client.run_command("echo again", "t").output == "again\n"
    assert "could not be read" in client.health_report().problems[0]
    assert "ValidationError" in (own_host / "host.log").read_text()
    (own_host / "host.log").write_text("")


def test_the_keeper_lets_go_of_all_that_a_terminal_had(client):
    keeper = psutil.Process(client.health_report().keeper_pid)
    before = keeper.num_fds()
    client.run_command("true", "t")
    kill_host(client)
    client.delete_terminal("t")
    eventually(lambda: keeper.num_fds() <= before)


@pytest.mark.parametrize("name", ["host.sock", "keeper.sock"])
def test_a_deleted_or_stale_socket_mends_itself(client, own_host, tmp_path, name):
    counter = Counter(client, tmp_path).start()
    client.run_command("K=7", "t")
    before = client.health_report()
    for leave_behind in (lambda path: None, lambda path: path.touch(0o600)):
        (own_host / name).unlink()
        leave_behind(own_host / name)
        with Client() as other:
            assert other.create_terminal().state == "running"
            after = other.health_report()
    assert (after.host_pid, after.keeper_pid) == (before.host_pid, before.keeper_pid)
    counter.check()
    (own_host / name).unlink()
    os.kill(before.host_pid, signal.SIGKILL)
    assert client.run_command("echo $K", "t").output == "7\n"


def test_what_is_erased_from_a_private_terminal_does_not_come_back(client):
    for name in ("kept", "deleted"):
        client.create_terminal(name, record=False)
        client.run_command("echo hunter$((1+1)) stays", name)
    client.redact_output("kept", text="hunter2")
    client.delete_terminal("deleted")
    kill_host(client)
    assert [each.name for each in client.list_terminals()] == ["kept"]
    assert "\n******* stays\n" in client.read_output("kept", since=0).text
