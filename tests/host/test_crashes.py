"""What becomes of jobs, commands and output when the host dies."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import host_status, restart_host
from tests.support import needs
from tests.support.counters import Counter, numbers
from tests.support.hosts import eventually, in_the_host, is_gone

# The host dies as it reads the mark that the file names, before it has acted on it.
DIE_AFTER_MARK = """
import os
from jupyter_pty.host.shell.ledger import Ledger

def note(self, marks, note=Ledger.note):
    numbers = note(self, marks)
    if os.path.exists(ARMED) and open(ARMED).read() in [mark.kind for mark in marks]:
        os.remove(ARMED)
        os.kill(os.getpid(), 9)
    return numbers

Ledger.note = note
"""
# It reads from a command's start up to the mark that the file names, and dies with no note of it.
DIE_BEFORE_NOTING = """
import os
from jupyter_pty.host.shell.driver import Shell

kinds = []

def feed(self, data, feed=Shell.feed):
    if not (os.path.exists(ARMED) and (kinds or b";S\\a" in data)):
        return feed(self, data)
    kinds.extend(getattr(part, "kind", "") for part in self.scanner.feed(data))
    if open(ARMED).read() in kinds:
        os.remove(ARMED)
        os.kill(os.getpid(), 9)

Shell.feed = feed
"""
# Only the wait after a crash is cut short: a loaded machine needs the others.
IMPATIENT = """
from jupyter_pty.host.shell import delivery

delivery._TAKING_PATIENCE, delivery._PROMPT_PATIENCE = 0.1, {}
"""


@pytest.fixture
def client(own_host, home):
    with Client() as client:
        yield client


def kill_host(client):
    killed = client.health_report().host_pid
    os.kill(killed, signal.SIGKILL)
    eventually(lambda: is_gone(killed) and host_status())


def test_a_counter_runs_on_and_keeps_all_that_was_reported(client, tmp_path):
    counter = Counter(client, tmp_path, "t")
    client.run_command(r"printf '\033[?1049hfull'; read x", "screen")
    client.create_terminal("t")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.run_command, counter.command, "t", max_chars=10**7)
        for _ in range(3):
            counter.goes_on(100)
            reported = counter.kept()
            kill_host(client)
        counter.stop()
        outcome = running.result()
    assert (outcome.exit_code, len(client.list_commands("t"))) == (7, 1)
    kept = numbers(outcome.output)
    assert set(reported) <= set(kept)
    assert sum(b != a + 1 for a, b in itertools.pairwise(kept)) <= 6
    gaps = [event for event in client.list_events("t", kind="terminal") if event.action == "gap"]
    assert len(gaps) == 3
    assert "crashed" in client.health_report().problems[0]
    screen = client.read_screen("screen")
    assert (screen.text.strip(), screen.alternate) == ("full", True)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_command_runs_once_wherever_the_host_dies(client, tmp_path, monkeypatch, shell):
    armed = tmp_path / "armed"
    in_the_host(monkeypatch, tmp_path, f"ARMED = {str(armed)!r}\n{DIE_AFTER_MARK}")
    client.create_terminal("t", shell=needs.program(shell))
    for mark in "RSDB":
        client.run_command("true", "t")
        # An unseen exchange ends at a prompt, so no mark of the last command is still to come.
        client.configure_terminal("t", set_env={"MARK": mark})
        eventually(lambda: not client.terminal_status("t").pending)
        armed.write_text(mark)
        outcome = client.run_command("echo $MARK >> ran; cd .; (exit 5)", "t")
        assert (mark, outcome.state, outcome.exit_code) == (mark, "finished", 5)
        eventually(lambda: not armed.exists())
        assert (mark, client.run_command("echo next", "t").output) == (mark, "next\n")
    assert (tmp_path / "ran").read_text().split() == list("RSDB")
    assert "__pty" not in client.read_output("t", since=0).text


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "dash"])
def test_a_command_ends_though_the_host_dies_with_all_its_marks(
    client, tmp_path, monkeypatch, shell
):
    armed = tmp_path / "armed"
    fault = f"ARMED = {str(armed)!r}\n{DIE_BEFORE_NOTING}{IMPATIENT.format(60)}"
    in_the_host(monkeypatch, tmp_path, fault)
    client.create_terminal("t", shell=needs.program(shell))
    client.run_command("true", "t")
    armed.write_text("B")
    outcome = client.run_command("echo once >> ran; sh -c 'exit 5'", "t")
    expected = ("lost", None) if shell == "fish" else ("finished", 5)
    assert (outcome.state, outcome.exit_code) == expected
    assert not armed.exists()
    assert client.run_command("cat ran", "t").output == "once\n"


def test_a_job_runs_on_though_the_host_dies_with_the_mark_of_its_start(
    client, tmp_path, monkeypatch
):
    armed = tmp_path / "armed"
    fault = f"ARMED = {str(armed)!r}\n{DIE_BEFORE_NOTING}{IMPATIENT.format(0.1)}"
    in_the_host(monkeypatch, tmp_path, fault)
    client.run_command("true", "t")
    host = client.health_report().host_pid
    armed.write_text("S")
    client.run_command("sh -c 'read line; exit $line'", "t", timeout=0)
    eventually(lambda: client.health_report().host_pid != host)
    client.send_input("7", "t", enter=True, timeout=0)  # It waits until the new host has decided.
    assert client.wait_for_output(terminal="t").exit_code == 7


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "dash"])
def test_a_command_that_the_host_died_in_sending_is_interrupted(
    client, tmp_path, monkeypatch, shell
):
    armed = tmp_path / "armed"
    fault = f"ARMED = {str(armed)!r}\n{DIE_AFTER_MARK}{IMPATIENT.format(0.1)}"
    in_the_host(monkeypatch, tmp_path, fault)
    client.create_terminal("t", shell=needs.program(shell))
    client.run_command("true", "t")
    armed.write_text("Y")
    outcome = client.run_command("touch ran", "t")
    assert (outcome.state, outcome.exit_code) == ("finished", 130)
    assert client.run_command("echo next", "t").output == "next\n"
    assert not (tmp_path / "ran").exists()


def test_a_waiting_change_arrives_though_the_host_dies_at_the_prompt(
    client, tmp_path, monkeypatch, gate
):
    armed = tmp_path / "armed"
    in_the_host(monkeypatch, tmp_path, f"ARMED = {str(armed)!r}\n{DIE_AFTER_MARK}")
    client.run_command(f"echo up; {gate.command}", "t", timeout=0)
    client.wait_for_output("up", "t")
    assert client.configure_terminal("t", set_env={"K": "7"}).pending
    armed.write_text("B")
    gate.open()
    eventually(lambda: not armed.exists() and not client.terminal_status("t").pending)
    assert client.add_checkpoint("c", "t").env["K"] == "7"


def test_output_that_crashes_the_host_does_so_once(client, tmp_path, monkeypatch, gate):
    pytest.importorskip("pyghostty")
    monkeypatch.delenv("JUPYTER_PTY_ENGINE", raising=False)
    poison = """
import os, resource
from jupyter_pty.term.screen.ghostty_grid import GhosttyGrid

def write(self, text, write=GhosttyGrid.write, **options):
    if "poison-42" in text:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.abort()
    return write(self, text, **options)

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
    restart_host()  # What this carried over is out of date by the crash, and must not come back.
    client.run_command(f"echo up; {gate.command}; echo $K; (exit 6)", "secret-name", timeout=0)
    client.wait_for_output("up", "secret-name")
    kill_host(client)
    assert "gap" in [event.action for event in client.list_events("secret-name")]
    assert len(client.list_commands("secret-name")) == 1
    status = client.terminal_status("secret-name")
    assert (status.record, status.busy, status.command[:7]) == (False, True, "echo up")
    gate.open()
    outcome = client.wait_for_output(terminal="secret-name")
    assert (outcome.output, outcome.exit_code) == ("xyzzy\n", 6)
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
    assert client.wait_for_output(terminal="t").output == "on\n"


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


def test_output_outlives_a_host_whose_commit_was_late(client, own_host, tmp_path, monkeypatch):
    stuck = tmp_path / "stuck"
    slow_disk = """
import os, time
from jupyter_pty.history.writer import Writer

def commit(self, db, commit=Writer._clear_and_commit):
    while os.path.exists(STUCK):
        time.sleep(0.01)
    commit(self, db)

Writer._clear_and_commit = commit
"""
    in_the_host(monkeypatch, tmp_path, f"STUCK = {str(stuck)!r}\n{slow_disk}")
    waits = "until [ -e {} ]; do sleep 0.02; done".format
    command = f"echo up; {waits('stuck')}; seq 1000; echo end-$((6*7)); {waits('stop')}; (exit 4)"
    started = client.run_command(command, "t", timeout=0)
    client.wait_for_output("up", "t")
    killed = client.health_report().host_pid
    stuck.touch()
    try:
        # Without the tty's CR it is the transcript's line, which is queued after the recording's.
        eventually(lambda: b"end-42\n" in (own_host / "history.spill").read_bytes())
        os.kill(killed, signal.SIGKILL)
        eventually(lambda: is_gone(killed))
    finally:
        stuck.unlink()
    (tmp_path / "stop").touch()
    outcome = client.wait_for_output(command_id=started.command_id)
    counted = ["up", *map(str, range(1, 1001)), "end-42"]
    assert (outcome.exit_code, outcome.output.split()) == (4, counted)
